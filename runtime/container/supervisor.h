/* A small process beside a task. It holds the task to its deadline, and records the outcome if we cannot. */
#pragma once

#include "container/aside.h"
#include "container/task.h"

/* Starts one only if there is something for it to do. */
int supervisor_start(struct container *c, struct task *task, bool detached, struct error *err);
/* For a disposable container, before any of it exists: a process that deletes it if we are killed. */
int janitor_start(struct container *c, int *pidfd, struct error *err);
/* Ends either, by its pidfd, which may be -1. */
void supervisor_dismiss(int *pidfd);

/* From now on `lifetime` bounds the first process, in place of `timeout`. */
int supervisor_note_session(const struct container *c, struct error *err);
