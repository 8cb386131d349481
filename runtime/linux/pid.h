/* Processes, by identities that a reused pid cannot fool. */
#pragma once

#include <sys/types.h>

#include "base/schema.h"
#include "base/signals.h"

struct process_id {
	uint32_t pid; /* 0 for none */
	uint64_t start_time;
};

extern const struct schema process_id_schema;

/* For a child of ours, whose pid cannot be reused before we reap it. */
int process_identify(pid_t pid, struct process_id *id, struct error *err);
/* Leaves a pidfd, or -1 if the process is gone. It may be a zombie. */
int process_open(struct process_id id, int *pidfd, struct error *err);
bool process_is_alive(int pidfd);
/* For a child of ours. */
bool process_is_stopped(int pidfd);
pid_t process_number(int pidfd, struct error *err);

struct exit_status process_reap(int pidfd);
/* Kills and reaps a child, and closes its pidfd, which may be -1. */
void process_dismiss(int *pidfd);
/* For a dead process that is not our child. Before Linux 6.15 this is known only until it is reaped. */
struct exit_status process_learn_status(struct process_id id, int pidfd);

/* Like fork(), with more CLONE_* flags, and into a v2 cgroup unless `cgroup_fd` is -1. */
pid_t process_spawn(uint64_t flags, int cgroup_fd, struct error *err);

/* Changes at each boot, when every stored pid loses its meaning. */
int boot_id(struct arena *arena, const char **id, struct error *err);
