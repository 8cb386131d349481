/* The mounts that the config lists. */
#pragma once

#include <sys/types.h>

#include "root/overlays.h"
#include "spec/spec.h"

struct made_mount {
	const struct mount *mount;
	int fd;
};

struct mounter {
	struct arena *arena;
	int root_fd;
	bool keeps_source_flags; /* a bind loses no flag of its source, unless its entry names that one */
	const char *label;	 /* SELinux's, for the filesystems that we make */
	/* Names and host paths to bind for a mount of type cgroup. One nameless entry is cgroup v2. */
	struct pairs cgroup_views;
	struct overlays overlays;
	int store_fd; /* its directory of files, if an overlay needs that */
	/* An O_PATH fd for a bind's source. */
	int (*open_source)(void *context, const struct mount *mount, struct error *err);
	/* Has mounts_map_ids() called on a detached mount. */
	int (*map_ids)(void *context, const struct mount *mount, int mount_fd, struct error *err);
	void *context;
	/* The mounts that mounts_finish() comes back to. */
	struct LIST(struct made_mount) unfinished;
};

int mounts_make(struct mounter *mounter, const struct spec *spec, struct error *err);
/* Sets each tmpfs to the size that its entry has now. */
int mounts_resize(const struct mounter *mounter, struct error *err);
/* Makes read-only the mounts that were left writable for set-up. */
int mounts_finish(struct mounter *mounter, struct error *err);

/* For the parent, which has the privilege: id-maps a mount for the container whose process is `pid`. */
int mounts_map_ids(const struct mount *mount, int mount_fd, pid_t pid, struct error *err);
/* The same for a new, detached bind of its source. */
int mounts_open_id_mapped(const struct mount *mount, pid_t pid, struct error *err);
