/* Acting on a container that exists: signals, the freezer and limits. */
#pragma once

#include "container/container.h"

/* Is there once we have sent SIGKILL, which an outcome must not take for the OOM killer's. */
#define KILLED_FILE "killed"

/* With `all`, to every process in the cgroup, of which there may be none. */
int container_signal(const struct container *c, int signal, bool all, struct error *err);
int container_require_cgroup(const struct container *c, struct error *err);
int container_pause(struct container *c, struct error *err);
int container_resume(struct container *c, struct error *err);
/* Sets them as given, whatever the level. With `undo`, one that the kernel refuses restores the rest. */
int container_set_limits(const struct container *c, const struct resources *resources, bool undo,
			 struct error *err);
/* The container's limits, cut to `c->level`. Refuses if `cgroup`, its own or a part, holds more memory. */
int container_plan_tighter_limits(const struct container *c, const struct cgroup *cgroup,
				  struct resources *limits, struct error *err);
int container_update(struct container *c, struct resources *resources, struct error *err);
int container_list_pids(const struct container *c, struct pids *pids, struct error *err);
