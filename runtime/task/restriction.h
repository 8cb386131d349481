/*
 * A restricted exec has the limits of the strictest level in its own cgroup. The gate is paused until its
 * last process has gone, and those that it leaves behind are ended with it. The container is then as it was.
 */
#pragma once

#include "task/task.h"

/* Where it is not, the container is demoted instead. */
bool restriction_is_possible(const struct container *c, const struct task *task);
/* Gives `c->level` the limits of a restricted command. Nothing is saved. */
void restriction_narrow_level(struct container *c);
/* The memory, process and CPU limits that a task is under, restricted or not. */
struct resources limits_of_task(const struct container *c, const struct task *task);
/* Whether the task's processes are restricted at this moment. */
bool restriction_applies(const struct container *c, const struct task *task);

/* For a task whose `is_restricted` is set, once its process exists. The caller holds the lock. */
int restriction_impose(struct container *c, const struct task *task, struct error *err);
/* At the task's end. If its process lives on to serve other tasks, only what was born meanwhile is ended. */
void restriction_lift(const struct container *c, const struct task *task);
/* Lifts those whose process has ended, so that a new command need not wait for their supervisors. */
void restrictions_settle(const struct container *c);
