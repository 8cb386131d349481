/* The container's root: making it a mount, making paths inside it, and moving into it. */
#pragma once

#include "spec/spec.h"

/* Stops our mounts from reaching the host, unless the spec asks for that. Comes before any mount. */
int rootfs_isolate(const struct spec *spec, struct error *err);
/* Binds the directory on itself, and returns the fd that all later paths are resolved in. */
int rootfs_bind(int directory_fd, const struct spec *spec, struct error *err);

enum path_kind {
	PATH_DIRECTORY,
	PATH_FILE
};

/* An O_PATH fd for `path`, which is made if missing. Symlinks, dangling ones too, stay inside the root. */
int rootfs_make_path(int root_fd, const char *path, enum path_kind kind, struct error *err);
/* The same for the directory that holds `path`. */
int rootfs_make_parent(int root_fd, const char *path, struct error *err);

/* `path` with its symlinks, dangling ones too, followed inside the root as it is now. */
const char *rootfs_resolve(struct arena *arena, int root_fd, const char *path);

int rootfs_enter(int root_fd, bool no_pivot, struct error *err);
/* Makes it shared or a slave, if the spec asks for that. pivot_root would have refused a shared root. */
int rootfs_propagate(const struct spec *spec, struct error *err);
/* Its read-only flag and other propagation, once nothing more is to be made in it or bound from it. */
int rootfs_finish(int root_fd, const struct spec *spec, struct error *err);
