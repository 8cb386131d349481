/* `process` in config.json, which is also the file that `exec --process` takes. */
#pragma once

#include "base/schema.h"

struct ids LIST(uint32_t);

struct user {
	uint32_t uid, gid;
	uint32_t *umask;
	struct ids groups;
	bool stands_for_root; /* the config asked for root, and a trust level gave it this user */
};

/* One bit for each capability number. */
#define CAPABILITY(number) (UINT64_C(1) << (number))
struct capabilities {
	uint64_t bounding, effective, permitted, inheritable, ambient;
};

struct rlimit_spec {
	uint32_t resource;
	uint64_t soft, hard;
};
struct rlimits LIST(struct rlimit_spec);

struct console_size {
	uint32_t height, width;
};

struct scheduler {
	uint32_t policy;
	int32_t nice;
	uint32_t priority;
	uint64_t flags, runtime, deadline, period;
};

struct io_priority {
	uint32_t class, level;
};

struct cpu_affinity {
	const char *initial, *final;
};

struct process {
	struct strings args, env;
	const char *cwd;
	struct user user;
	bool terminal, no_new_privileges;
	struct console_size console_size;
	struct capabilities *capabilities;
	struct rlimits rlimits;
	int32_t *oom_score_adj;
	const char *apparmor_profile, *selinux_label;
	struct scheduler *scheduler;
	struct io_priority *io_priority;
	struct cpu_affinity exec_affinity;
	struct strings withheld; /* the variables that a trust level has given stand-ins */
};

extern const struct schema process_schema;
extern const struct word capability_words[], rlimit_words[];

/* 4294967295 is no id: the set*id calls take it as "leave unchanged". */
#define MAX_ID (UINT32_MAX - 1)
#define AS_ID AS_RANGE(uint32_t, 0, MAX_ID)
