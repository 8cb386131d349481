/* The session's side of `put` and `get`. Each is a task's `builtin`, and its context is the order. */
#pragma once

#include "task/task.h"

struct copy_order {
	const char *path; /* absolute */
	const char *name; /* as for unpack() */
};

int inside_receive(const struct task *task, int channel);
int inside_send(const struct task *task, int channel);
