/*
 * A config that lists no mount namespace shares the host's. The root is still built in a namespace of its
 * own, so a failed set-up leaves no mount. Only the finished tree is attached on the host, until `delete`.
 */
#pragma once

#include "container/container.h"

bool host_mounts_are_shared(const struct container *c);
/* For the parent: attaches the detached tree on root.path. */
int host_mounts_attach(const struct container *c, int tree_fd, struct error *err);
/* For a process in the host's namespace: makes `root_fd` its root. */
int host_mounts_enter(int root_fd, struct error *err);
/* Does nothing unless a tree was attached and is still there. */
int host_mounts_detach(const struct container *c, struct error *err);
