/* How long a task may run. */
#pragma once

#include "task/task.h"

#define CALLER_KILLED "stopped because its caller was killed"
const char *deadline_reason(struct arena *arena, const char *key, uint64_t length_ms);

/*
 * Returns once the task has ended, or has been stopped: at its deadline, or for the loss of its relay or, if
 * it has none, its owner. Either fd may be -1.
 */
void enforce_deadline(struct container *c, const struct task *task, int relay_fd, int owner_fd);
