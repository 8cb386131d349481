/* Process 1 of a sandbox. The kernel treats that process specially, which a script should not notice. */
#pragma once

#include "base/error.h"

/*
 * Returns in a child, which goes on to be the program. The caller stays behind to pass on signals and to reap
 * orphans, and reports on `channel` how the program ended. It closes its own `child_fd`.
 */
int reaper_stay_behind(int channel, int child_fd, struct error *err);
