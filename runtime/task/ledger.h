/*
 * What the porter has refused a task: starts and system calls. It writes them to a file in the container's
 * state, from which the task's outcome and notices are made.
 */
#pragma once

#include "task/task.h"

struct ledger_entry {
	const char *denied; /* for the outcome's list, or NULL */
	const char *notice;
	const char *confinement; /* the task's warning, if a start has had it restricted or demoted */
	bool was_told;		 /* the notice is already in the task's output */
	bool only_on_failure;
};

/* Before the task runs. It does nothing in a container that has no porter. */
int ledger_open(const struct container *c, struct task *task, struct error *err);
/* Says whether the entry is new. A task that has ended takes none. */
bool ledger_add(struct arena *arena, int dir_fd, const struct task *task, struct ledger_entry entry);
/* Brings up to date the task's `denied`, `warning` and `is_restricted`. */
void ledger_read(struct arena *arena, struct task *task);
/* The same at its end. The file goes, unless its process lives on to serve other tasks. */
void ledger_collect(const struct container *c, struct task *task);
/* Those that the caller has not had. */
struct strings ledger_notices(struct arena *arena, const struct task *task);
