/* The process that started us. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

struct caller {
	pid_t pid;
	char name[64]; /* empty if it could not be read */
};

/* Asked once, so that a process that we leave behind names our caller and not whoever adopts it. */
const struct caller *find_caller(void);
/* Has us killed when the thread that started us ends. Fails unless that is still in the process `pid`. */
int end_with_parent(pid_t pid, struct error *err);
