/* What a cgroup's processes hold at this moment. */
#pragma once

#include "cgroup/cgroup.h"

/* -1 where the kernel does not count it. */
struct cgroup_load {
	int64_t memory, pids;
};

struct cgroup_load cgroup_load(const struct cgroup *cgroup);
