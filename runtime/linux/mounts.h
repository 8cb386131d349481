/* The mounts that the config lists. */
#pragma once

#include <sys/types.h>

#include "spec/spec.h"

struct made_mount {
	const struct mount *mount;
	int fd;
};

struct mounter {
	struct arena *arena;
	int root_fd;
	bool keeps_source_flags; /* a bind loses no flag of its source, unless its entry names that one */
	const char *label; /* SELinux's, for the filesystems that we make */
	/* Names and host paths to bind for a mount of type cgroup. One nameless entry is cgroup v2. */
	struct pairs cgroup_views;
	/* An fd for a bind's source: a detached mount if it is id-mapped, else an O_PATH fd. */
	int (*open_source)(void *context, const struct mount *mount, struct error *err);
	void *context;
	/* The mounts that mounts_finish() comes back to. */
	struct LIST(struct made_mount) unfinished;
};

int mounts_make(struct mounter *mounter, const struct spec *spec, struct error *err);
/* Sets each tmpfs to the size that its entry has now. */
int mounts_resize(const struct mounter *mounter, struct error *err);
/* Makes read-only the mounts that were left writable for set-up. */
int mounts_finish(struct mounter *mounter, struct error *err);

/* For the parent, which has the privilege: an id-mapped source for the container whose process is `pid`. */
int mounts_open_id_mapped(const struct mount *mount, pid_t pid, struct error *err);
