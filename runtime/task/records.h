/* What the audit log is told about a task. docs/audit.md lists the fields. */
#pragma once

#include "task/task.h"

/* Whether a task must not run if its decision cannot be recorded. */
bool record_is_required(const struct container *c);
/* Has the scan hook, whose input is `state`, store the code for the task's records. */
void ask_to_keep_code(const struct container *c, const struct task *task, struct json *state);
/* `refusal` is the reason, or NULL when the task may run. Leaves the receipt in the task. */
int record_decision(struct container *c, struct task *task, const char *refusal, struct error *err);
/* A program that a task started. `start` is that task, with the program's process and scan. */
int record_start(struct container *c, const struct task *start, const char *decision, const char *reason,
		 struct error *err);
/* The caller must finish `task->unsynced`. */
int record_outcome(struct container *c, struct task *task, struct error *err);
/* What the outcome repeats of the decision, so that one signature binds both. Null if unrecorded. */
struct json *decision_summary(const struct container *c, const struct task *task);
/* For a task whose decision another process recorded. */
int record_outcome_of(struct container *c, struct task *task, struct json *decided, struct error *err);

/* Adds the members that an outcome record and the result of `sandbox --json` share. */
void add_outcome(struct json *node, const struct outcome *outcome);
