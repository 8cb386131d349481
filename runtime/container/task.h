/* One process that maisbx starts, a container's first or an `exec`, from its decision to its outcome. */
#pragma once

#include "base/fd.h"
#include "container/container.h"
#include "policy/secrets.h"

enum ending {
	ENDED_OK,
	ENDED_FAILED,
	ENDED_SIGNAL,
	ENDED_TIMEOUT,
	ENDED_MEMORY,
	ENDED_OUTPUT,
	ENDED_BLOCKED,
	ENDED_ERROR,
	ENDED_UNKNOWN
};

extern const struct word ending_words[];

struct outcome {
	enum ending ending;
	struct exit_status exit;
	const char *message; /* NULL unless maisbx or a limit ended it */
	int64_t wall_ms;
	struct cgroup_usage usage;
};

struct task {
	const char *run; /* random; pairs the decision record with the outcome */
	bool is_exec, scanned;
	struct process *process;
	struct secrets secrets;
	struct scan_report scan;
	const char *warning;		 /* what the user should know about the verdict */
	const char *unrecorded;		 /* why the outcome is not in the log, if it is not */
	struct strings network_troubles; /* what the gate refused, or could not reach */
	bool is_in_log;			 /* its decision is, even if the sync then failed */
	struct unsynced unsynced;
	struct receipt receipt;

	struct process_id id;
	int pidfd;
	struct cgroup own_cgroup; /* an exec's sub-group, so that a timeout ends all that it started */
	int pending_fd;		  /* locked for as long as anyone is left to record the outcome */
	int supervisor_fd;
	int anchor_fd, lifeline_fd; /* its pidfd, and the pipe whose end it waits for */
	struct fds tmpfs_fds;	    /* to tell afterwards whether it filled one */
	int cwd_fd;		    /* one of those, or -1 */
	/* If set, it is called every second while the task runs in the foreground. */
	void (*on_tick)(const struct container *c, const struct task *task);
	uint64_t started_ms;
	struct cgroup_usage earlier; /* the container's, when an exec began */
	uint64_t earlier_refusals;   /* how far the gate's list then went */

	struct strings notices; /* not yet told */
	int caller_fd;		/* where they are told; -1 if they are not */
	int routes_fd;		/* the counters of its network namespace, if that is closed */
	int64_t earlier_unrouted;
	unsigned symptoms;
	struct outcome outcome;
	struct strings denied; /* as in the result of `sandbox --json` */
};

struct task task_new(struct arena *arena);
void task_close(struct task *task);
#define scoped_task __attribute__((cleanup(task_close)))

/* Withholds the secrets in its environment, and refuses a command that the level does not allow. */
int task_screen(const struct container *c, struct task *task, struct error *err);
/* Keeps hold of the writable tmpfs mounts under the container's root. */
void task_watch_space(const struct container *c, struct task *task, int root_fd);
/* Screens it again if the verdict demoted it, and then records that it may run. */
int task_admit(struct container *c, struct task *task, struct error *err);

/* The rest is in outcome.c. From this call on, the task is owed an outcome. */
int task_record_admission(struct container *c, struct task *task, struct error *err);
/* Kills the task and all that it started. The first reason given is the one recorded. */
void task_stop(struct container *c, const struct task *task, enum ending ending, const char *reason);
/* In a pod's shared pid namespace, what a sandbox's first process started would live on with no deadline. */
void task_end_pod_strays(const struct container *c, const struct task *task);
/* Its own, as far as the kernel counts them apart. For a first process they are the whole container's. */
struct cgroup_usage task_usage(const struct container *c, const struct task *task);
/* For the last to read its counters. While something that it started lives on, the cgroup stays too. */
void task_remove_cgroup(const struct task *task);
/* Takes into the outcome the reason that task_stop() was given, if there is one. */
bool task_read_stop_reason(const struct container *c, struct task *task);
/* Whether it has filled a temporary directory, or was killed for the size of a file. */
bool task_ran_out_of_space(const struct task *task);
/*
 * Works out and records the outcome of a task whose process has ended. With `syncs_meanwhile` the caller can
 * do other work until it calls task_await_receipt().
 */
void task_conclude(struct container *c, struct task *task, struct exit_status exit, bool syncs_meanwhile);
void task_await_receipt(struct container *c, struct task *task);
/* Like task_conclude(), for one that `cause` kept from running: a refusal, or an error. */
void task_conclude_failed(struct container *c, struct task *task, const struct error *cause);

/* Waits for the outcomes that are being recorded, and records those that nobody is left to. */
void tasks_settle(struct container *c);
