/* Mounts by fd: each is built detached, given its flags, and only then attached. No path is handed to the
 * kernel. */
#pragma once

#include "spec/mount.h"

/* These three return the fd of a detached mount. */
int mount_new(const char *type, const char *source, struct strings data, struct error *err);
/* `options` are joined by commas. `label` is SELinux's, and may be empty. */
int mount_new_tmpfs(const char *options, const char *label, struct error *err);
int mount_clone(int source_fd, bool recursive, struct error *err);

int mount_change(int mount_fd, struct mount_changes changes, bool recursive, struct error *err);
/* `flags` are an MS_* propagation type, with MS_REC or without. */
int mount_propagate(int mount_fd, uint64_t flags, struct error *err);
int mount_make_read_only(int mount_fd, struct error *err);
int mount_set_option(int mount_fd, const char *option, struct error *err);
int mount_attach(int mount_fd, int target_fd, struct error *err);
/* Whoever is using it can go on doing so. Needs the host's /proc. */
int mount_detach(int mount_fd, struct error *err);
/* Clones `source_fd` and attaches the clone. */
int mount_bind(int source_fd, int target_fd, struct error *err);

/* Adds the option that gives a whole new filesystem an SELinux label, unless that is empty. */
void mount_add_label(struct arena *arena, struct strings *data, const char *label);
