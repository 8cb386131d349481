#pragma once

#include "base/error.h"

/* Leaves the caller's session keyring, and so its keys, for the container's own. */
int keyring_join(const char *container_id, struct error *err);
