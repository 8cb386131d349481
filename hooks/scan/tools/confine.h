/* Runs a scanner as `maisbx sandbox --trust untrusted` would, with limits of its own. It parses hostile
 * input. */
#pragma once

#include "sandbox/sandbox.h"
#include "tools/scanner.h"

/* Each has a process of its own, so that several run side by side. */
struct confined {
	pid_t pid;
	int output_fd, errors_fd;
	/* In memory that the process shares. */
	struct confined_end {
		struct error failure;
		enum ending ending;
		bool took_shortcut;
	} * end;
	/* May be set before the start. It prints as the scanner would and returns its exit code, or else -1.
	 */
	int (*shortcut)(const struct job *job, const void *context);
	const void *context;
	bool took_shortcut; /* once it has finished */
};

/* The process first waits for a turn, whose locks are in `turns_fd`, unless that is -1. */
int confined_start(struct confined *run, const struct job *job, const struct settings *settings, int turns_fd,
		   struct error *err);
/* Waits for it. Fails unless the scanner ran to its end. */
int confined_finish(struct confined *run, struct job *job, struct buffer *output, struct error *err);
/* Both of those, with no turn. */
int confined_run(struct job *job, const struct settings *settings, struct buffer *output, struct error *err);
/* Begins and opens a sandbox for the job's arguments. It has none of the job's files yet. */
int confined_open(struct sandbox *box, const struct job *job, const struct settings *settings,
		  uint64_t timeout_ms, struct error *err);
