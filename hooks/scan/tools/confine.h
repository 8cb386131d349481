/* Runs a scanner as `maisbx sandbox --trust untrusted` would, with limits of its own. It parses hostile
 * input. */
#pragma once

#include "container/settings.h"
#include "task/task.h"
#include "tools/scanner.h"

/* Each has a process of its own, so that several run side by side. */
struct confined {
	pid_t pid;
	int output_fd, errors_fd;
	/* In memory that the process shares. */
	struct confined_end {
		struct error failure;
		enum ending ending;
	} * end;
};

/* The process first waits for a turn, whose locks are in `turns_fd`, unless that is -1. */
int confined_start(struct confined *run, const struct job *job, const struct settings *settings, int turns_fd,
		   struct error *err);
/* Waits for it. Fails unless the scanner ran to its end. */
int confined_finish(struct confined *run, struct job *job, struct buffer *output, struct error *err);
