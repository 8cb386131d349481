/* skopeo fetches an image, and umoci unpacks it. */
#pragma once

#include "image/reference.h"

#define UNPACKED_FILES "rootfs"
#define FETCH_WORK "work"

struct fetch {
	struct arena *arena;
	struct reference reference;
	bool verifies_tls;
	const char *digest;
	/* An empty directory to work in. The programs keep `lock_fd` open, so they are known to have ended.
	 */
	const char *directory;
	int lock_fd;

	uint64_t bytes;
	struct strings env;
	const char *workdir;
};

/* That of the manifest as the source has it, which is the one that a registry shows. */
int fetch_digest(struct fetch *fetch, struct error *err);
/* Leaves only UNPACKED_FILES in the directory, and fills in the rest of `fetch`. */
int fetch_files(struct fetch *fetch, struct error *err);
