/* The receiving side of a copy. What it may do there is up to its `landing`. */
#pragma once

#include <sys/types.h>

#include "session/parcel.h"

struct unpacker;

/* Where one entry goes. `path` is absolute. */
struct spot {
	int dir_fd;
	const char *name, *path;
	mode_t mode;
};

struct landing {
	int open_flags; /* for directories */
	/* If set, it returns why the entry must be left out, or NULL. */
	const char *(*judge)(const struct unpacker *u, struct arena *arena, const struct spot *spot,
			     enum parcel_kind kind);
	/* Has unpack_bytes() fill it. */
	int (*write_file)(struct unpacker *u, const struct spot *spot, struct error *err);
};

struct unpacker {
	struct wire *wire;
	const struct landing *landing;
	void *context;
	uint64_t max_bytes; /* 0 for no limit */
	uint64_t received_bytes, entries;
	const char *top; /* the path of the first entry, once that is known */
};

/*
 * As `cp -r` does: makes the absolute `destination`, or `name` in it if it is a directory. Makes the
 * directories above it too. `name` is NULL for a stream.
 */
int unpack(struct unpacker *u, const char *destination, const char *name, struct error *err);
/* Writes the rest of the current file to `fd`, or drops it if that is -1. */
int unpack_bytes(struct unpacker *u, int fd, const char *path, struct error *err);
