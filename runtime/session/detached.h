/*
 * A command of `session exec --detach`. Its caller is a copy of maisbx in the background, which prints its
 * events into a log in the session's directory. The log's first line says which process that is.
 */
#pragma once

#include <stdio.h>

#include "session/session.h"

/* The result in a log has this key too. */
#define EXIT_STATUS_KEY "exit_status"

/* In that process: makes the log, and returns it. */
int detached_create(struct session *s, const char *task, struct error *err);
/* For a command that did not start. */
void detached_forget(const struct session *s, const char *task);
struct strings detached_list(const struct session *s);

/* Start with NO_DETACHED. */
struct detached {
	FILE *log;
	int caller_fd; /* -1 if it has gone */
	struct arena line_arena;
};
#define NO_DETACHED \
	{ \
		.caller_fd = -1 \
	}

int detached_open(const struct session *s, const char *task, struct detached *d, struct error *err);
void detached_close(struct detached *d);
#define scoped_detached __attribute__((cleanup(detached_close)))

/* The next event, which lasts until the next call. NULL at the end: of the command, or else of the log so
 * far. */
struct json *detached_next(struct detached *d, bool follows);
/* Returns once it has ended, with all that it started. */
int detached_kill(const struct detached *d, struct error *err);
