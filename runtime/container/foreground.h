#pragma once

#include "container/launch.h"

/*
 * Comes just before the start, and gives the task its first tick. The last user of a mount namespace takes it
 * down, and if that is the process, we learn of its end later.
 */
void foreground_hold_mounts(struct launch *l);
/* Copies the streams and passes on signals until the process ends, then records its outcome.
 * Fails only if some of its output could not be written. */
int foreground_attend(struct launch *l, struct error *err);
