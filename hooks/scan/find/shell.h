/* Splits shell code into the commands that it could run, in no matter what branch. It judges nothing. */
#pragma once

#include "base/text.h"

/* In a word, these stand for text that only running the code would tell, and for "$@". */
#define UNKNOWN_TEXT "\001"
#define ALL_ARGUMENTS "\002"

struct shell_command {
	struct strings words;		/* without quotes, redirections and leading keywords */
	const char *input, *input_file; /* a here-document, and a redirection from a file */
	const char *output_file;
	uint32_t line, input_line;
};

struct shell_script {
	struct LIST(struct shell_command *) commands;
	bool has_functions;
	bool is_plain_sh; /* set by the caller: to such a shell, `[[` and `((` are no grammar */
};

/* Returns false for code that is cut short or nested too deeply. What it read until then is kept. */
bool shell_split(struct arena *arena, const char *text, struct shell_script *script);

static inline bool is_known(const char *word)
{
	return !strpbrk(word, UNKNOWN_TEXT ALL_ARGUMENTS);
}
