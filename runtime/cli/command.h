/* What a command is, and what the commands share. Each has its own file. */
#pragma once

#include "cli/options.h"
#include "launch/launch.h"

struct invocation {
	struct arena *arena;
	struct settings settings;
	struct command_line line;
	void *values; /* the command's flags */
};

#define ANY_COUNT SIZE_MAX

struct command {
	const char *name, *operands, *summary;
	size_t least_operands, most_operands;
	const struct option *options;
	size_t values_size;
	/* Returns the exit status, or -1. */
	int (*run)(const struct invocation *call, struct error *err);
	/* Tells the user of an error, and returns the exit status. Most leave this to main(). */
	int (*report)(const struct invocation *call, const struct error *err);

	bool flags_end_at_operand;
	bool takes_global_flags;
	bool skips_policy;	   /* even if it takes global flags or enters a container */
	bool enters_container;	   /* so it runs from a sealed image */
	const char *default_trust; /* `oci` if NULL */
};

extern const struct command audit_checkpoint_command, audit_key_command, audit_log_command,
	audit_prune_command, audit_rotate_command, audit_verify_command, create_command, delete_command,
	doctor_command, events_command, exec_command, explain_command, features_command, kill_command,
	list_command, pause_command, ps_command, resume_command, run_command, sandbox_command, scan_command,
	setup_command, spec_command, start_command, state_command, update_command;
extern const struct command audit_metrics_command, audit_report_command, audit_show_command;
extern const struct command checkpoint_command, restore_command;

#define TAKES_ID .operands = "ID", .least_operands = 1, .most_operands = 1
#define WITH_OPTIONS(table, type) .options = (table), .values_size = sizeof(type)

// clang-format off
/* The flags of `create`, `run` and `exec`, for a struct whose member `launch` holds them. */
#define LAUNCH_OPTIONS(type) \
	{ "pid-file", NULL, "FILE", set_text, offsetof(type, launch.pid_file), "write the process's pid here" }, \
	{ "console-socket", NULL, "PATH", set_text, offsetof(type, launch.console_socket), \
	  "send the terminal to this Unix socket" }, \
	{ "pidfd-socket", NULL, "PATH", set_text, offsetof(type, launch.pidfd_socket), \
	  "send the process's pidfd to this Unix socket" }, \
	{ "preserve-fds", NULL, "N", set_count, offsetof(type, launch.preserve_fds), \
	  "pass on N more fds, from 3 upward" }

enum format { FORMAT_TABLE, FORMAT_JSON };
extern const struct word format_words[];
#define FORMAT_OPTION(type) \
	{ "format", "f", "table|json", set_word, offsetof(type, format), "how to print it", format_words }
// clang-format on

static inline const char *id_operand(const struct invocation *call)
{
	return call->line.operands.items[0];
}

#define fail_output(err) failed(error_set(err, ERROR_OUTPUT, errno, "write to standard output"))
int print_json(const struct json *node, enum json_layout layout, struct error *err);
/* As runc does, with null for an empty one. */
int print_json_list(const struct json *list, struct error *err);
/* Opens the container named by the first operand, and calls `act` on it. */
int with_container(const struct invocation *call, int (*act)(struct container *c, struct error *err),
		   struct error *err);
/* The output of `state`, and an entry of `list`. */
int describe_container(struct container *c, const char *owner, struct json **node, struct error *err);
/* The exit status that stands for a foreground task. */
int exit_status_of(const struct task *task);
/* The same for `sandbox` and sessions. `failure`, unless it is NULL, kept the task from running or ending. */
int settle_status(struct task *task, const struct error *failure);
#define EXIT_OWN_FAILURE 125
/* The same for a runc command, which says why only if a trust level stopped the task. */
int finish_foreground(struct launch *l);
