/* A small process beside a task. It holds the task to its deadline, and records the outcome if we cannot. */
#pragma once

#include "task/task.h"

/* Starts it if the task needs one, and a relay with it if the task needs that. */
int supervisor_attach(struct container *c, struct task *task, struct error *err);
