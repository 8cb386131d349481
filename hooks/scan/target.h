/* Works out which code a command is about to run, as the container sees it. */
#pragma once

#include "policy/verdict.h"

#define MAX_SOURCE_BYTES (2 * MIB)

struct source {
	const char *name, *text;
	size_t length;
	const char *sha256; /* filled in by the caller */
};

/* Start with `.arena`, `.root_fd`, `.cwd` and `.search_path`. */
struct target {
	struct arena *arena;
	int root_fd;
	const char *cwd, *search_path;

	struct LIST(struct source) python;
	struct strings skipped; /* code that is there, and that no scanner of ours reads */
	unsigned depth;
};

void target_find(struct target *target, const char *const *args);
