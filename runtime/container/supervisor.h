/* A small process beside a task. It holds the task to its deadline, and records the outcome if we cannot. */
#pragma once

#include "container/task.h"

/* Starts one only if there is something for it to do. If we are killed, it removes a disposable container. */
int supervisor_start(struct container *c, struct task *task, bool detached, struct error *err);
void supervisor_dismiss(struct task *task);

/* From now on `lifetime` bounds the first process, in place of `timeout`. */
int supervisor_note_session(const struct container *c, struct error *err);
