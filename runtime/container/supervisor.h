/* A small process beside a task. It holds the task to its deadline, and records the outcome if we cannot. */
#pragma once

#include "base/aside.h"
#include "container/launch.h"

#define SUPERVISOR_KILLED "stopped because its supervisor was killed"

/* Starts one only if there is something for it to do, and a relay with it if the task needs one. */
int supervisor_attach(struct launch *l, struct error *err);
/* For a disposable container, before any of it exists: a process that deletes it if we are killed. */
int janitor_start(struct container *c, int *pidfd, struct error *err);
/* Ends either, by its pidfd, which may be -1. */
void supervisor_dismiss(int *pidfd);

/* For the relay: fork_aside() that also keeps what it takes to stop the task and record its outcome. */
pid_t supervisor_fork(struct launch *l, const char *name, const int *keep, size_t count, int *pidfd);
/* Returns once `start` has let the task run, or it has ended. */
void supervisor_await_start(const struct container *c, const struct task *task);
/* Waits for the task to end, and records that. */
void supervisor_conclude(struct container *c, struct task *task);
