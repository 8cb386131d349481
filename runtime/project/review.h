/* A project's changes as a person or a program is shown them, each with what `apply` would make of it. */
#pragma once

#include "store/changes.h"

struct review_request {
	struct strings paths; /* files or directories; none stands for all */
	bool includes_autorun;
};

/* Locks the store, and leaves in `comparison` the changes that were asked for, sorted by path. */
int review(struct comparison *comparison, const struct review_request *request, struct error *err);

/* Those not yet made that would do harm without one that cannot be applied. */
void leave_out_dependents(struct comparison *comparison);

/* "added", "modified" or "deleted". */
const char *change_kind(const struct change *change);
/* That of a directory ends in a slash. */
const char *change_path(struct arena *arena, const struct change *change);
/* Those for which `wanted` holds, or all if it is NULL. */
struct json *changes_to_json(const struct comparison *comparison,
			     bool (*wanted)(const struct change *change));
size_t count_changes(const struct comparison *comparison, bool (*wanted)(const struct change *change));

/* Exactly one of these holds. */
bool is_applicable(const struct change *change);
bool is_conflict(const struct change *change);
bool is_left_out(const struct change *change);
