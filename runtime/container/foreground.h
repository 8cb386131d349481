#pragma once

#include "container/launch.h"

/* The last user of a mount namespace takes it down. If that is the process, we learn of its end later. */
void foreground_hold_mounts(struct launch *l);
/* Copies the streams and passes on signals until the process ends, then records its outcome.
 * Fails only if some of its output could not be written. */
int foreground_attend(struct launch *l, struct error *err);
