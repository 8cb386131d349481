/* What the audit log is told about a task. docs/audit.md lists the fields. */
#pragma once

#include "container/task.h"

/* `refusal` is the reason, or NULL when the task may run. Both leave the receipt in the task. */
int record_decision(struct container *c, struct task *task, const char *refusal, struct error *err);
int record_outcome(struct container *c, struct task *task, struct error *err);
/* Any other event, with the members of `details`, which may be NULL. A failure is only a warning. */
void record_event(struct container *c, const char *event, struct json *details);

/* Adds the members that an outcome record and the result of `sandbox --json` share. */
void add_outcome(struct json *node, const struct outcome *outcome);
