/* The parent's side of starting a process in a container, which `create` and `exec` share. */
#pragma once

#include "container/channel.h"
#include "container/streams.h"
#include "container/task.h"
#include "linux/namespaces.h"
#include "linux/seccomp.h"

/* How long a child that was killed, or has hung up, may take to end. */
#define CHILD_DEATH_MS SECOND_MS

struct launch_options {
	const char *pid_file, *console_socket, *pidfd_socket;
	struct strings subgroups; /* `exec --cgroup` */
	uint32_t preserve_fds;
	bool detach, keep, no_pivot, no_new_keyring, no_subreaper, ignore_paused;
	/* Fills in a root filesystem that lives in the state directory, once there is one. */
	int (*populate)(int dir_fd, void *context, struct error *err);
	void *context;
};

/* The child inherits all of it. */
struct launch {
	struct container *container;
	const struct launch_options *options;
	struct task task;

	struct cgroup cgroup; /* where the process goes */
	/* If set, the process is born in our cgroup, and waits for this to move it. */
	int (*place)(struct launch *l, struct error *err);
	struct namespaces namespaces;
	struct LIST(struct seccomp_filter) filters;
	struct streams streams;
	int channel, console_fd, signal_fd, janitor_fd, start_fifo, error_fifo, notify_fd, mounts_fd;
	bool holds_input;	   /* see prompt.h */
	int prompt_fd;		   /* the master side of such a container's own terminal */
	int porter_fd, network_fd; /* see porter.h */
	int scratch_fd;		   /* the tmpfs, in whichever process mounted it */
	struct meanwhile unmounting;
};

struct launch launch_new(struct container *c, const struct launch_options *options);
void launch_close(struct launch *l);
#define scoped_launch __attribute__((cleanup(launch_close)))

/* Checks the options against the process. Comes before any side effect. */
int launch_check(struct launch *l, struct process *process, struct error *err);

/* Those that the spec now calls for. `cache_fd` may be -1. */
int launch_compile_filters(struct launch *l, int cache_fd, struct error *err);

/* Runs in the child, and returns only on failure. */
typedef int child_main(struct launch *l, struct error *err);

/* Compiles the seccomp filters, readies the streams, and starts the child. `flags` are CLONE_* flags. */
int launch_spawn(struct launch *l, uint64_t flags, child_main *child, struct error *err);
/* Makes `pid` the task's process. */
int launch_follow(struct task *task, pid_t pid, struct error *err);
/* Serves the child's requests until it sends `kind`. `fd` may be NULL. */
int launch_await(struct launch *l, enum message_kind kind, int *fd, struct error *err);
/* If the child has gone, this fails with the reason. */
int launch_tell(struct launch *l, enum message_kind kind, int32_t value, struct error *err);
/* Puts the process under supervision, and lets it outlive us. */
int launch_commit(struct launch *l, struct error *err);
int launch_write_pid_file(const struct launch *l, struct error *err);
/* Ends the process, if there is one, and records why. */
void launch_abort(struct launch *l, const struct error *cause);
