#include "cgroup/load.h"

#include "cgroup/driver.h"

struct cgroup_load cgroup_load(const struct cgroup *cgroup)
{
	return (struct cgroup_load){ cgroup_count(cgroup, driver_of(cgroup)->memory_now),
				     cgroup_count(cgroup, (struct counter){ .file = "pids.current" }) };
}
