#pragma once

#include "spec/process.h"

/* Finds the program that the process will run, as its user and in its root. Engines match on the error's
 * text. */
int executable_find(struct arena *arena, const struct process *process, const char **path, struct error *err);
/* The error for an execve() that failed. */
int executable_blame(const char *path, struct error *err);
