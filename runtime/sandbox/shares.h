/* What `--ro` and `--rw` ask for, and what follows from it for the code. Nothing here makes anything. */
#pragma once

#include "base/schema.h"

struct share {
	const char *text, *source, *destination;
	enum share_kind {
		SHARE_READ_ONLY,
		SHARE_WRITABLE,
		SHARE_PROJECT
	} kind;
};
struct shares LIST(struct share);

/* Sorted so that a share comes before those inside it. It may hold the project already. */
int shares_read(struct arena *arena, struct strings read_only, struct strings writable, struct shares *shares,
		struct error *err);
int share_blame(const struct share *share, struct error *err);

/* The innermost share that has this path of the sandbox's, or NULL. */
const struct share *share_at(struct shares shares, const char *place);
/* Where a share shows the host's `path`, which has no symlink before its last part. NULL if none does. */
const char *shares_place_of(struct arena *arena, struct shares shares, const char *path);
/* The names beside the host's `file`, each with its path in the sandbox, if a share shows that directory. */
struct pairs shares_find_siblings(struct arena *arena, struct shares shares, const char *file);
