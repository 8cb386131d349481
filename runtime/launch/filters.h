/* The seccomp filters of a process: the porter's, the level's and the config's. */
#pragma once

#include "launch/launch.h"

/* Leaves in `l->filters` those that the spec now calls for, in the order to load them. `cache_fd` may be -1.
 */
int filters_compile(struct launch *l, int cache_fd, struct error *err);
