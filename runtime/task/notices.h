/*
 * What a sandbox level takes from an engine's container, told on that container's stderr: one line for each
 * thing, with the next step. An ordinary run has none.
 */
#pragma once

#include "task/task.h"

/* Chooses our stderr for the task's notices. Without this call it has none. */
int notices_begin(const struct container *c, struct task *task, struct error *err);
/* For a task whose terminal goes to an engine: they are told there instead. */
int notices_use_terminal(struct task *task, int master_fd, struct error *err);

/* What the config asks for and the level will cut. Comes before the spec is tightened. */
void notices_add_cuts(const struct container *c, struct task *task);
/* The task's warning with the next step, or NULL. */
const char *notice_of_verdict(const struct container *c, const struct task *task);
void notices_add_verdict(const struct container *c, struct task *task);
/* The verdict, withheld secrets and a network that was asked for. Comes once the level is final. */
void notices_add_beginning(const struct container *c, struct task *task);
/* Why it was stopped, and what it ran into. Comes while the cgroup is still there. */
void notices_add_ending(const struct container *c, struct task *task);

/* Writes those that have been added. It waits for a slow reader. */
void notices_tell(const struct container *c, struct task *task);
