#pragma once

#include "container/launch.h"

/* Copies the streams and passes on signals until the process ends, then records its outcome.
 * Fails only if some of its output could not be written. */
int foreground_attend(struct launch *l, struct error *err);
