/* Moving a container that is running to the strictest level, all or nothing. */
#pragma once

#include "task/task.h"

/* Fails if the task's verdict refuses it, or calls for a demotion that cannot be made. The caller holds the
 * lock. */
int demote_by_verdict(struct container *c, struct task *task, struct error *err);
