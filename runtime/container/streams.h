/* The standard streams of a process in the foreground. It gets its own pipes or terminal, and we copy. */
#pragma once

#include <limits.h>
#include <termios.h>

#include "base/buffer.h"
#include "base/number.h"

#define MAX_KEPT_BYTES MIB
#define MAX_CAPTURED_BYTES (16 * MIB)

/* Output that is kept instead of passed on: the first MAX_KEPT_BYTES of stdout and of stderr. */
struct capture {
	struct buffer text[2];
	uint64_t total;
	bool truncated;
};

void capture_free(struct capture *capture);

struct streams {
	int theirs[3], ours[3]; /* by stream number; -1 for none */
	bool is_terminal, is_raw;
	struct termios cooked;
	struct capture *capture;

	int write_error; /* the errno that lost some output */

	/* By stream number: what has been read, and not yet written. */
	struct held {
		char data[PIPE_BUF];
		size_t start, end;
	} held[3];
};

#define NO_STREAMS \
	{ \
		.theirs = { -1, -1, -1 }, .ours = { -1, -1, -1 } \
	}

void streams_close(struct streams *streams);

int streams_make_pipes(struct streams *streams, struct error *err);
/* In the child. */
int streams_attach(const struct streams *streams, struct error *err);
void streams_close_theirs(struct streams *streams);

/* Takes the fd, and puts our own terminal, if we have one, in raw mode. */
int streams_adopt_terminal(struct streams *streams, int master_fd, struct error *err);
void streams_follow_resize(const struct streams *streams);

#define STREAM_EVENTS 3
struct pollfd;

/* The first fills STREAM_EVENTS entries for poll(), and the second acts on their results. */
void streams_watch(const struct streams *streams, struct pollfd *events);
void streams_copy(struct streams *streams, const struct pollfd *events);
/* Passes on what an ended process left, without waiting for others that hold its pipes. */
void streams_drain(struct streams *streams);
