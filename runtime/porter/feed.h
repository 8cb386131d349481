/*
 * Code that an interpreter reads from standard input. Its writer may wait for the interpreter to start, so
 * the start cannot wait for the code. Instead the interpreter gets a pipe of ours, and waits on that. Python
 * and Node.js run nothing before the end of their input, so they see no difference.
 */
#pragma once

#include "porter/start.h"

struct feed {
	uint32_t language;
	int source_fd, pipe_fd;
	struct buffer text;
};

/* For a start that is still held. It does nothing with a terminal, or with a shell that is fed line by line.
 */
bool feed_interpose(struct feed *feed, const struct start *start);
/* Reads all of the input, and returns it as a file. -1 if that fails, or if the interpreter ends first. */
int feed_collect(struct feed *feed, int interpreter_pidfd);
void feed_pass_on(struct feed *feed);
/* The interpreter then exits as a shell does when it may not start a command. */
void feed_refuse(struct feed *feed);
