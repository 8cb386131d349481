/* The secrets in a process's environment, told by their names and shapes. */
#pragma once

#include "policy/level.h"

/* Tells the code, and whoever debugs it, which variables it did not get. */
#define DROPPED_VARIABLE "MAISBX_DROPPED_ENV"

struct secrets {
	struct strings values;	      /* to be masked, whether or not the process got them */
	struct strings kept, dropped; /* names */
	struct pairs stand_ins;	      /* each withheld value, with what the process got in its place */
};

/* Changes nothing. */
struct secrets secrets_find(struct arena *arena, struct strings env, const struct level *level);
/*
 * Also gives a stand-in to each that the level does not keep. Were the variable just unset, a program that
 * takes its own password from it might start with none. `salt` is random, and the container's own.
 */
struct secrets secrets_withhold(struct arena *arena, struct process *process, const struct level *level,
				const char *salt);
/* Has the level keep the variables of these NAME or NAME=VALUE entries. */
void secrets_keep(struct arena *arena, struct strings entries, struct strings *keep_env);
