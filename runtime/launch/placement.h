/* Which cgroup a container's processes go in, and who puts them there. */
#pragma once

#include "launch/launch.h"

/* Names the cgroup or the scope in the state, and makes nothing. */
int placement_plan(struct container *c, struct cgroup *cgroup, struct error *err);
/* Both ready `l->cgroup` or `l->place` for launch_spawn(). */
int placement_for_init(struct launch *l, struct error *err);
int placement_for_exec(struct launch *l, struct error *err);
/* Under systemd, has the supervisor keep a sandbox's cgroup for as long as its counters are needed. */
int placement_hold_scope(const struct launch *l, struct error *err);
