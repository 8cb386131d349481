/* What `events` reports of a cgroup, under runc's names. */
#pragma once

#include "cgroup/cgroup.h"

void cgroup_add_statistics(const struct cgroup *cgroup, struct json *data);

/* An fd that becomes readable when the cgroup may have run out of memory. -1 without a memory controller. */
int cgroup_watch_memory(const struct cgroup *cgroup);
/* Whether it has since the last call. `kills` starts as cgroup_oom_kills(). Never blocks. */
bool cgroup_saw_oom(const struct cgroup *cgroup, int watch_fd, int64_t *kills);
