/*
 * One cell of Python. It is a task as any command is, with a verdict, a deadline, streams and records of its
 * own. But it borrows the interpreter's process, so to stop it is to interrupt that.
 */
#pragma once

#include "session/command.h"
#include "session/interpreter.h"
#include "session/reply.h"

struct cell_request {
	const char *code;
	size_t length;
	const char *program; /* NULL for the default */
	bool restarts;
	struct limits limits;
};

struct cell_result {
	struct reply reply;
	bool lost_variables;
	const char *note; /* what was lost, or NULL */
};

/* `command` has been begun, and its session attached. Its task gets the outcome. */
int cell_run(struct session_command *command, const struct cell_request *request, struct cell_result *result,
	     struct error *err);
