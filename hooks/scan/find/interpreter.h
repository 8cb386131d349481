/* What the interpreters share: code reaches each as text, as a file or on standard input. */
#pragma once

#include "find/command.h"

struct interpreter {
	uint32_t language;
	/* Adds what the source loads or runs. `path` is NULL for text, and `args` for arguments that are not
	 * known. */
	void (*follow)(struct search *s, const struct source *source, const char *path,
		       const char *const *args);
};

extern const struct interpreter node_interpreter, python_interpreter, shell_interpreter;

/* Each adds the code, and follows it. `line` is where the text starts in shell code; 0 for the command's. */
void run_text(struct search *s, struct interpreter with, const char *text, uint32_t line,
	      const char *const *args);
void run_file(struct search *s, struct interpreter with, const char *path, const char *const *args);
/* `args` starts with the script's name, if there is one. */
void run_operand(struct search *s, struct interpreter with, const char *const *args);
/* Whether those `args` leave it to read its code from an input that the runtime holds. */
bool is_held_prompt(const struct search *s, const char *const *args);
/* Runs the files that an environment variable names. */
void run_startup_files(struct search *s, struct interpreter with, const char *variable);

/* The paths that a script's name may mean. Having none is noted. */
struct strings find_script(struct search *s, const char *name, uint32_t language);
