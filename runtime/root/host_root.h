/* A sandbox's root: a directory in the container's state, on which the host's /usr and the rest are mounted.
 */
#pragma once

#include "base/fd.h"
#include "container/container.h"
#include "root/overlays.h"

#define WORK_DIRECTORY "/work"
/* In the container's directory, a link to what is mounted on /etc. */
#define ETC_SOURCE "etc"
/* And one to the files of its image. */
#define IMAGE_SOURCE "image"
/* Of the empty file that a share is mounted on. It stays behind, wherever the code moves its directory. */
#define MOUNT_POINT_MODE (S_ISVTX | 0444)

enum entry_kind {
	ENTRY_DIRECTORY,
	ENTRY_FILE,
	ENTRY_PROGRAM,
	ENTRY_LINK
};

/* The root holds only mount points, links and a few small files. */
struct root_entry {
	enum entry_kind kind;
	const char *path, *text;
	size_t length;
};

struct host_root {
	struct LIST(struct root_entry) entries;
	struct strings files_beside; /* made empty in the container's directory, to be mounted from there */
	uint32_t host_id;	     /* of the sandbox's user, when that is not our own */
	enum {
		ETC_BARE,   /* only what `entries` has */
		ETC_CACHED, /* see etc.h */
		ETC_IN_ROOT /* the same, made anew to have room for a share */
	} etc;
	struct overlays overlays;
	struct store *store; /* NULL if nothing of it is on disk */
	const char *image;   /* the directory of an unpacked image, or NULL */
	struct fds held;     /* locks, and the like, that must last as long as the sandbox */
};

void host_root_plan(struct container *c, struct strings *notices);
/* Makes `c->host_root`, if there is one. */
int host_root_attach(struct container *c, struct strings *notices, struct error *err);
