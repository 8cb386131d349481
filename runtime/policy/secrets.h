/* The secrets in a process's environment, told by their names and shapes. */
#pragma once

#include "policy/level.h"

/* Tells the code, and whoever debugs it, which variables it did not get. */
#define DROPPED_VARIABLE "MAISBX_DROPPED_ENV"

struct secrets {
	struct strings values;	      /* to be masked, whether or not the process got them */
	struct strings kept, dropped; /* names */
};

/* Changes nothing. */
struct secrets secrets_find(struct arena *arena, struct strings env, const struct level *level);
/* Also takes out of `env` those that the level does not keep. */
struct secrets secrets_withhold(struct arena *arena, struct strings *env, const struct level *level);
/* Has the level keep the variables of these NAME or NAME=VALUE entries. */
void secrets_keep(struct arena *arena, struct strings entries, struct strings *keep_env);
