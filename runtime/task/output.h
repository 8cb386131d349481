/* A task's standard streams, as its level has them carried: by the command that waits for it, or by the
 * relay. */
#pragma once

#include "task/task.h"

/* Before the child is born: gives it pipes, if anyone is to carry its streams. */
int output_prepare(const struct container *c, struct task *task, struct error *err);
/* For the carrier, once the level is final: masks, counts and watches the output. */
void output_set_filters(const struct container *c, struct task *task);
/* The reason to stop it, or NULL. */
const char *output_overflow(const struct container *c, const struct task *task);
/* Returns whether it stopped the task. */
bool output_stop_at_limit(struct container *c, struct task *task);
