/* One command in a session: an exec, with the defaults and the result of a sandbox. */
#pragma once

#include "launch/launch.h"
#include "sandbox/machine.h"
#include "session/session.h"

struct command_request {
	struct strings args, env;
	const char *cwd;
	bool is_for_shell;    /* the first of `args` is a script */
	struct limits limits; /* only the timeout and the output count */
};

/* It points into itself, so it must not be copied once it has been begun. */
struct session_command {
	struct session *session;
	struct launch_options options;
	struct launch launch; /* its task has the outcome */
	struct process process;
	struct machine machine;
	struct capture capture;
	/* If set, these are called once it runs, and then every second. */
	void (*on_start)(struct session_command *command);
	void (*on_tick)(const struct container *c, const struct task *task);
	void *context;
};

/* Cannot fail, so there is always a task to report on. */
void session_command_begin(struct session_command *command, struct session *s);
void session_command_close(struct session_command *command);
#define scoped_session_command __attribute__((cleanup(session_command_close)))

/* Works out its process. The session is attached by now. */
int session_command_plan(struct session_command *command, const struct command_request *request,
			 struct error *err);
/* Runs it to its end. */
int session_command_run(struct session_command *command, struct error *err);
/* For a process that could not be started: gives the next step, if there is one. Returns -1. */
int session_explain_failure(const struct container *c, struct error *err);
