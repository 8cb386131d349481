/* What differs between cgroup v1 and v2, and the file access that both share. Private to cgroup/. */
#pragma once

#include "base/file.h"
#include "cgroup/cgroup.h"

/* Writes settings one after another. After a failure the rest do nothing, so callers read as a list. */
struct writer {
	struct arena *arena;
	const struct cgroup *cgroup;
	bool keeps_undo, failed;
	struct pairs undo; /* file and old text */
	struct error *err;
};

void put(struct writer *w, const char *file, const char *format, ...) printf_like(3);
/* `unlimited` is how this file spells -1. */
void put_limit(struct writer *w, const char *file, int64_t value, const char *unlimited);
void put_refused(struct writer *w, const char *field, const char *reason);
/* `suffix` is what follows "hugetlb.SIZE." in the limit's file name. */
void put_hugepages(struct writer *w, const struct resources *resources, const char *suffix);
/* They belonged to the CFQ scheduler, which left Linux in 5.0. */
bool has_leaf_weight(const struct io_limits *io);
/* Lifting the memory limit lifts this one too, unless it is set. */
int64_t swap_limit(const struct memory_limits *memory);
/* Whether `file`, the swap limit, can be written. Fails the writer if that leaves swap unlimited. */
bool can_limit_swap(struct writer *w, const char *file, int64_t swap);

/* A number in a cgroup file: the word after `key`, or else the word numbered `word` from 0. */
struct counter {
	const char *file, *key;
	size_t word;
};

struct cgroup_driver {
	/* Readies a directory that was just made, or lets it have children. Either may be NULL. */
	int (*prepare_child)(const struct cgroup_dir *parent, const struct cgroup_dir *child);
	void (*prepare_parent)(const struct cgroup_dir *parent);
	void (*set_resources)(struct writer *w, const struct resources *resources);
	int (*set_devices)(const struct cgroup *cgroup, struct device_rules rules, struct error *err);

	const char *tracking_controller;
	const char *freeze_file, *freeze_word, *thaw_word;
	const char *frozen_file, *frozen_line;
	const char *kill_file; /* NULL if there is none */

	struct counter cpu_time, memory_now, memory_peak, oom_kills, memory_limit, cpu_quota, cpu_period;
	int64_t cpu_time_per_us;
};

extern const struct cgroup_driver cgroup_v1, cgroup_v2;

const struct cgroup_driver *driver_of(const struct cgroup *cgroup);
const struct cgroup_dir *cgroup_dir_for(const struct cgroup *cgroup, const char *controller);

/* As /proc/PID/cgroup has it, for the hierarchy with exactly these controllers. */
int cgroup_path_of_process(struct arena *arena, pid_t pid, const char *controllers, const char **path,
			   struct error *err);

/* These return -1 and set errno. A file is found by the controller that its name starts with. */
int cgroup_open_in(const struct cgroup_dir *dir, const char *file, int flags);
int cgroup_open_dir(const struct cgroup_dir *dir);
int cgroup_open(const struct cgroup *cgroup, const char *file, int flags);
int cgroup_read(const struct cgroup *cgroup, const char *file, struct buffer *text);
int cgroup_write(const struct cgroup *cgroup, const char *file, const char *text);
int write_control(int dir_fd, const char *file, const char *text);
/* Empty when it is absent. */
const char *cgroup_word(struct arena *arena, const struct cgroup *cgroup, struct counter counter);
/* -1 when it is absent or "max". */
int64_t cgroup_count(const struct cgroup *cgroup, struct counter counter);

int attach_device_filter(const struct cgroup *cgroup, struct device_rules rules, struct error *err);
int write_device_lists(const struct cgroup *cgroup, struct device_rules rules, struct error *err);
