/* Runs a scanner as `maisbx sandbox --trust untrusted` would, with limits of its own. It parses hostile
 * input. */
#pragma once

#include "container/settings.h"
#include "scanner.h"

/* Each has a process of its own, so that several run side by side. */
struct confined {
	pid_t pid;
	int output_fd, errors_fd;
	struct error *failure; /* in memory that the process shares */
};

int confined_start(struct confined *run, const struct job *job, const struct settings *settings,
		   struct error *err);
/* Waits for it. Fails unless the scanner ran to its end. */
int confined_finish(struct confined *run, struct job *job, struct buffer *output, struct error *err);
