/* First commands that only keep a container there, for the `exec`s that do its work. Told by their words. */
#pragma once

#include "base/text.h"

enum idleness {
	NOT_IDLE,
	IDLE_FOR_A_WHILE, /* sleep 600 */
	IDLE_FOR_EVER,	  /* sleep infinity, tail -f /dev/null, cat */
	IDLE_AT_PROMPT,	  /* python, bash: until something is typed */
};

enum idleness idleness_of(struct arena *arena, struct strings args);
/* Whether the command is an engine's own small init, which reaps orphans. */
bool is_init_program(const char *command);
bool is_shell(const char *command);
