/* One entry of `mounts`, with its option words turned into values for the mount API. */
#pragma once

#include "base/schema.h"

struct id_mapping {
	uint32_t container_id, host_id, size;
};
struct id_mappings LIST(struct id_mapping);

extern const struct schema id_mappings_schema;

/* MOUNT_ATTR_* bits to set and to clear. */
struct mount_changes {
	uint64_t set, clear;
};

enum mount_kind {
	MOUNT_BIND = 1,
	MOUNT_RECURSIVE = 2, /* the bind takes the mounts below its source too */
	MOUNT_REMOUNT = 4,
	MOUNT_IDMAP = 8,
	MOUNT_IDMAP_RECURSIVE = 16,
	MOUNT_COPY_UP = 32,
	MOUNT_IDMAP_IF_POSSIBLE = 64, /* only a trust level sets it */
};

struct mount {
	const char *destination, *type, *source;
	struct strings options;
	struct id_mappings uid_mappings, gid_mappings;

	unsigned kind;
	struct mount_changes top, tree;
	bool has_flags;			    /* for the top, even if only words that change nothing */
	struct LIST(uint64_t) propagations; /* MS_* types, with MS_REC or without, to apply in order */
	struct strings data;		    /* for the filesystem: "name" or "name=value" */
	uint64_t size;			    /* of a tmpfs, in bytes; 0 when not set */
};

extern const struct schema mount_schema;
extern const struct word propagation_words[];

/* Whether this entry makes a new filesystem of the given type. */
bool mount_makes(const struct mount *mount, const char *type);
/* Whether it makes a new bind of its source. */
bool mount_binds(const struct mount *mount);
bool mount_is_read_only(const struct mount *mount);
const char *mount_data(const struct mount *mount, const char *name);
/* The files under /proc that may be mounted over, as LXCFS does. */
extern const char *const replaceable_proc_files[];
/* Every option word that maisbx acts on itself. */
struct strings mount_option_names(struct arena *arena);
