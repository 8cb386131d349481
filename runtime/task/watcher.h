/* What the supervisor and the relay share: either may be left to stop the task and record its outcome. */
#pragma once

#include "task/task.h"

#define SUPERVISOR_KILLED "stopped because its supervisor was killed"

/* Like fork(). The child keeps the fds in `keep`, and those that it takes to do that. */
pid_t watcher_fork(struct container *c, const struct task *task, const char *name, const int *keep,
		   size_t count, int *pidfd);
/* Returns once `start` has let the task run, or it has ended. */
void watcher_await_start(const struct container *c, const struct task *task);
/* Waits for the task to end, and records that. `owner_fd` is -1 unless a command waits for the task too. */
void watcher_conclude(struct container *c, struct task *task, int owner_fd);
