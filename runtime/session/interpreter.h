/*
 * The Python that holds a session's variables: one long command, which runs cells.py. A copy of maisbx in the
 * background is its caller.
 */
#pragma once

#include "container/container.h"

#define DEFAULT_INTERPRETER "python3"

/* As the session's directory has it. */
struct interpreter_state {
	const char *program;
	struct process_id process, caller;
	struct cgroup cgroup;
	bool has_ended;
	int32_t wait_status;
	const char *out_of_memory; /* the message, if that is how it ended */
};

/* Start with NO_INTERPRETER. */
struct interpreter {
	struct interpreter_state state;
	int turn_fd; /* its lock is the right to run a cell */
	int pidfd, caller_fd;
	bool had_ended; /* an earlier one had, and nobody was told */
};
#define NO_INTERPRETER \
	{ \
		.turn_fd = -1, .pidfd = -1, .caller_fd = -1 \
	}

void interpreter_close(struct interpreter *python);

/* Waits for our turn, and starts it if need be. `program` is NULL for whichever runs, or the default. */
int interpreter_find(struct container *c, const char *program, bool restarts, struct interpreter *python,
		     struct error *err);
int interpreter_connect(const struct container *c, struct error *err);
/* Asks it to end, if there is one, so that the log does not show it as killed. It hardly waits. */
void interpreter_dismiss(const struct container *c);
/* Kills it if it has not ended, and says how it ended. The next cell starts another. */
struct exit_status interpreter_bury(const struct container *c, struct interpreter *python);
