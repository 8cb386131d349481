/* What is known while a command is followed: its directory, its environment, and the shell code around it. */
#pragma once

#include "find/code.h"
#include "find/shell.h"
#include "find/words.h"

/* A file that shell code writes. */
struct written {
	const char *path;
	enum content {
		CONTENT_UNKNOWN,
		CONTENT_SCANNED, /* its text is in that shell code */
		CONTENT_COMPILED,
	} content;
};

/* Start with `.code`, one of `.directories`, and `.env`. */
struct search {
	struct code *code;
	/* Nobody knows which branches will run, so these only grow, and every value counts. */
	struct strings directories, env;
	struct LIST(struct written) written;
	bool is_lost;	    /* after a change to a directory that is not known */
	bool is_plain_sh;   /* as opposed to Bash */
	bool input_is_held; /* standard input is still the container's own, and the runtime holds it */
	bool has_terminal;
	struct buffer input; /* what came on standard input, if the runtime has read it */
	unsigned depth;

	/* The shell code and the command in it that are being followed, if any. */
	const struct source *script;
	const struct shell_command *command;
};

/* Notes code that cannot be had, with the place that runs it. */
void search_skip(struct search *s, const char *format, ...) printf_like(2);
/* The same, for code that a runtime which sees each execve will have then. */
#define search_defer(s, ...) ((s)->code->watch ? (void)0 : search_skip(s, __VA_ARGS__))
/* The paths that `name` may mean and that exist. */
struct strings search_resolve(struct search *s, const char *name);
/* The same for all that a variable such as PATH lists. */
struct strings search_variable(struct search *s, const char *variable);

/* Returns the words after any NAME=VALUE ones. */
const char *const *search_take_assignments(struct search *s, const char *const *args);
/* `name` is NULL for the home directory. */
void search_change_directory(struct search *s, const char *name);

void search_note_written(struct search *s, const char *name, enum content content);
/* Whether earlier shell code writes the file. Content other than what is expected is noted as skipped. */
bool search_is_written(struct search *s, const char *name, enum content content);
/* Whether it writes a file of that name in any directory, with text that has not been scanned. */
bool search_writes_unseen(const struct search *s, const char *name);
/* Whether the shell code writes a script before it starts it, and the runtime will see the new one. */
bool search_is_rewritten(struct search *s, const char *name);
