/* How long a task may run. */
#pragma once

#include "task/task.h"

/* Returns once the task has ended, or has been stopped: at its deadline, or for the loss of its relay. */
void enforce_deadline(struct container *c, const struct task *task, int relay_fd);
