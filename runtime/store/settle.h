/* What becomes of a store whose sandbox has gone: it stays for as long as it holds changes to a project. */
#pragma once

#include "store/store.h"

int store_settle(struct store *store, struct error *err);
/* Does that for the stores that nobody was left to settle, as after a reboot. */
void store_settle_orphans(void);
