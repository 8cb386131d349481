/* What the `session` commands share. */
#pragma once

#include "cli/command.h"
#include "sandbox/result.h"

extern const struct command session_close_command, session_exec_command, session_kill_command,
	session_list_command, session_logs_command, session_open_command, session_wait_command;

// clang-format off
#define SESSION_COMMANDS \
	&session_open_command, &session_exec_command, \
	&session_logs_command, &session_wait_command, &session_kill_command, \
	&session_list_command, &session_close_command

/* The session keeps its own copy of the policy. */
#define ON_A_SESSION .takes_global_flags = true, .skips_policy = true
// clang-format on

/* How a command prints its result. It comes first in the values of each that reports by session_report(). */
struct session_form {
	bool as_json, as_events;
};

/* Adds the keys that tell a program what kind of failure it was. `failure` may be NULL. */
void session_add_cause(struct json *result, const struct error *failure, bool is_closed);
/* Prints a result that has those keys, as JSON or as an event. Returns `status`, unless that fails. */
int session_print_result(const struct session_form *form, struct json *result, int status);
int session_report(const struct invocation *call, const struct error *err);
