/* A container's cgroup. One interface serves cgroup v2, v1, and hybrid hosts that have both. */
#pragma once

#include <sys/types.h>

#include "spec/spec.h"

#define CGROUP_ROOT "/sys/fs/cgroup"

struct cgroup_dir {
	const char *controllers; /* as in /proc/self/cgroup: "cpu,cpuacct", "name=systemd", or "" for v2 */
	const char *path;	 /* relative to CGROUP_ROOT */
};

/* Only names, so that the container's state can hold it. With no directories there is no cgroup. */
struct cgroup {
	uint32_t version; /* 1 for hybrid too */
	struct LIST(struct cgroup_dir) dirs;
};

extern const struct schema cgroup_schema;

/* -1 where the kernel does not count it. */
struct cgroup_usage {
	int64_t cpu_us, memory_peak, pids_peak, oom_kills, refused_forks;
};

/* The same, for what its processes hold at this moment. */
struct cgroup_load {
	int64_t memory, pids;
};

struct pids LIST(pid_t);

/* 1 for hybrid too. 0, with errno set, if there is no CGROUP_ROOT. */
uint32_t cgroup_host_version(void);
/* Works out where `path` is, and makes nothing. As in runc, a relative path is from our own cgroup. */
int cgroup_locate(struct arena *arena, const char *path, struct cgroup *cgroup, struct error *err);
/* The same, for a given text of /proc/self/cgroup, whether or not each hierarchy is mounted. */
struct cgroup cgroup_plan(struct arena *arena, uint32_t version, const char *own_cgroups, const char *path);
/* The v2 cgroup that a process is in. 0 is this process. */
int cgroup_of_process(struct arena *arena, pid_t pid, struct cgroup *cgroup, struct error *err);
/* Whether a v2 cgroup has enabled controllers for its children. */
bool cgroup_has_delegated(const struct cgroup *cgroup);
/* Fails for a cgroup that has processes or is frozen. */
int cgroup_check_unused(const struct cgroup *cgroup, struct error *err);
int cgroup_create(const struct cgroup *cgroup, struct error *err);
/* Removes sub-groups too. Waits until the deadline for dying processes to leave. */
int cgroup_remove(const struct cgroup *cgroup, uint64_t deadline, struct error *err);

/*
 * Makes `part`, a sub-group whose processes can be counted and killed apart from the others of `cgroup`, and
 * stay under its limits. `entry` is where such a process goes in every hierarchy.
 */
int cgroup_make_part(struct arena *arena, const struct cgroup *cgroup, const char *name, struct cgroup *part,
		     struct cgroup *entry, struct error *err);
/* A bare sub-group in each of its hierarchies, for which no controller is enabled. */
int cgroup_make_child(struct arena *arena, const struct cgroup *cgroup, const char *name,
		      struct cgroup *child, struct error *err);
/* Gives a part, and the processes that it has, tighter limits than the whole's. */
int cgroup_limit_part(const struct cgroup *cgroup, const struct cgroup *part,
		      const struct resources *resources, struct error *err);
/* Undoes that. */
void cgroup_unlimit_part(const struct cgroup *cgroup, const struct cgroup *part);
/* Gives each other part the memory and CPU limits of the whole. Programs look for them in their own cgroup.
 */
void cgroup_share_limits(const struct cgroup *cgroup);
/* The v2 cgroup at a path, which may climb, from this one. */
struct cgroup cgroup_relative(struct arena *arena, const struct cgroup *cgroup, const char *path);
/* Applies one `exec --cgroup`, of the form [CONTROLLER[,...]:]PATH, to the directories of `cgroup`. */
int cgroup_choose_subgroup(struct arena *arena, struct cgroup *cgroup, const char *choice, struct error *err);
/* Moves a process into a v2 cgroup. */
int cgroup_adopt(const struct cgroup *cgroup, pid_t pid, struct error *err);
/* Lets `owner` make sub-groups in a v2 cgroup, and leaves its limits ours. */
int cgroup_delegate(const struct cgroup *cgroup, uid_t owner, struct error *err);

/* What to bind at the container's /sys/fs/cgroup: for each directory, its name there and its host path. */
struct pairs cgroup_views(struct arena *arena, const struct cgroup *cgroup, bool in_cgroup_namespace);

/* A new process enters in two steps: born in the v2 directory, if any, it then joins the others itself. */
int cgroup_open_birthplace(const struct cgroup *cgroup, int *fd, struct error *err);
int cgroup_join(const struct cgroup *cgroup, struct error *err);

/* Sets what `resources` sets, devices aside. With `undo`, a failure restores the old values. */
int cgroup_set_resources(const struct cgroup *cgroup, const struct resources *resources, bool undo,
			 struct error *err);
/* The memory, process and CPU limits in force, with -1 for none. */
struct resources cgroup_limits(struct arena *arena, const struct cgroup *cgroup);
/* Denies every device, then applies the spec's rules and the ones that every container needs. */
int cgroup_set_devices(const struct cgroup *cgroup, const struct spec *spec, struct error *err);
struct cgroup_load cgroup_load(const struct cgroup *cgroup);
struct cgroup_usage cgroup_usage(const struct cgroup *cgroup);
/* The bytes that the kernel could not take back without killing: all but its caches. */
int64_t cgroup_memory_held(const struct cgroup *cgroup);
/* That one counter alone. */
int64_t cgroup_oom_kills(const struct cgroup *cgroup);

int cgroup_freeze(const struct cgroup *cgroup, bool frozen, struct error *err);
/* The directory that does that, or NULL. */
const char *cgroup_freezer_path(struct arena *arena, const struct cgroup *cgroup);
bool cgroup_is_frozen(const struct cgroup *cgroup);
/* These cover sub-groups, and take a cgroup that is gone as empty. */
int cgroup_list(struct arena *arena, const struct cgroup *cgroup, struct pids *pids, struct error *err);
int cgroup_signal(const struct cgroup *cgroup, int signal, struct error *err);
