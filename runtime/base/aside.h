/* A process of ours that outlives the command that started it. */
#pragma once

#include <sys/types.h>

/* Like fork(). The child keeps only the fds in `keep`, as engines wait for the end of our output. */
pid_t fork_aside(const char *name, const int *keep, size_t count, int *pidfd);
/* The child's half of that, for one that was made another way. */
void step_aside(const char *name, const int *keep, size_t count);
/* The part of that which closes nothing but the standard streams. */
int leave_caller(const char *name);
