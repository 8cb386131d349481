/*
 * The host's files that decide how the next run is confined, scanned and recorded. Everything that lets code
 * write to the host, a bind or a copy, asks here first.
 */
#pragma once

#include "base/file.h"
#include "container/container.h"

struct guard {
	enum guard_kind {
		GUARD_READ_ONLY, /* code may read it */
		GUARD_HIDDEN,	 /* it is masked */
		GUARD_SECRET,	 /* no bind may hold it: a mask falls off a file that is renewed */
	} kind;
	const char *what; /* for messages */
	struct route route;
};
struct guards LIST(struct guard);

/* As the host is now. The paths need not exist. */
struct guards guards_find(const struct container *c);

/* Each path and what it is, for a later command that lacks this one's flags. Those are only for the checks.
 */
struct pairs guards_save(struct arena *arena, struct guards guards);
struct guards guards_restore(struct arena *arena, struct pairs saved);

/* For files that maisbx writes on the code's behalf. Both take an absolute path with no symlink in it. */
int guards_check_directory(struct arena *arena, struct guards guards, const char *path, struct error *err);
int guards_check_file(struct arena *arena, struct guards guards, const char *path, struct error *err);

/* Whether it binds a file that maisbx made for this very container. */
bool guards_is_own_bind(const struct container *c, const struct mount *mount);
/*
 * Refuses the spec's binds, or adds the mounts that make them safe. With `may_make`, a directory is made on
 * the host where one is needed to keep the code from making it.
 */
int guards_protect_binds(struct container *c, bool may_make, struct error *err);
