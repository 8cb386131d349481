/* Works out which code a command is about to run, as the container sees it. */
#pragma once

#include "code.h"

/* Start with `.code`, one of `.directories`, and `.env`. */
struct search {
	struct code *code;
	/* Nobody knows which branches will run, so these only grow, and every value counts. */
	struct strings directories, env;
	bool is_lost; /* after a change to a directory that is not known */
	unsigned depth;

	/* The shell code and the command in it that are being followed, if any. */
	const struct source *script;
	const struct shell_command *command;
};

typedef void examiner(struct search *s, const char *const *args);

/* `args` is a command, whose program is looked up as execvp() would. */
examiner examine_command;
/* A file or a tree that a user named. */
void examine_path(struct search *s, const char *path);

/* The rest is for the interpreters, each of which takes a command line. */
examiner examine_node, examine_python, examine_shell, examine_eval, examine_source;

/* Notes code that cannot be had, with the place that runs it. */
void search_skip(struct search *s, const char *format, ...) printf_like(2);
/* The paths that `name` may mean and that exist. */
struct strings search_resolve(struct search *s, const char *name);
/* The same for all that a variable such as PATH lists. */
struct strings search_variable(struct search *s, const char *variable);
