/*
 * A project, an image, a directory on disk and a share with hidden files are each a read-only bind in the
 * config. Init lays an overlay on that bind, so the host's files cannot change whatever goes wrong.
 */
#pragma once

#include <sys/types.h>

#include "spec/mount.h"
#include "store/store.h"

struct overlay {
	const char *destination;
	enum {
		UPPER_NONE,
		UPPER_IN_MEMORY,
		UPPER_IN_STORE
	} upper;
	const char *layer;     /* its directory in the store */
	mode_t mode;	       /* of its top, or 0 for that of the bind's */
	struct strings hidden; /* relative paths */
	bool is_root;	       /* it takes the root's place, and starts with the root's files */
};
struct overlays LIST(struct overlay);

struct overlay_site {
	int bind_fd;
	int memory_fd; /* what the bind covers: a tmpfs of the config's, if the overlay has a layer in memory
			*/
	int store_fd, root_fd;
	const char *label;
};

/* NULL for most mounts. */
const struct overlay *overlay_of(struct overlays overlays, const struct mount *mount);
/* Returns a detached mount. */
int overlay_build(struct arena *arena, const struct overlay *overlay, const struct overlay_site *site,
		  struct error *err);
