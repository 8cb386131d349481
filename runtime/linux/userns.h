/* User namespaces and their id maps. */
#pragma once

#include <sys/types.h>

#include "spec/spec.h"

/* Whether we are the root of the whole machine, and not of a user namespace. */
bool is_host_root(void);
/* For the namespace that `pid` just made. Uses newuidmap and newgidmap for what we may not map ourselves. */
int userns_write_maps(pid_t pid, struct id_mappings uids, struct id_mappings gids, struct error *err);
/* Takes ids that the namespace has, so that files can be made in it. Keeps its capabilities. */
int userns_take_ids(const struct spec *spec, struct error *err);
/* Moves into a new namespace, in which our ids have these numbers and no other id exists. */
int userns_rename_self(int proc_fd, uint32_t uid, uint32_t gid, bool groups_are_fixed, struct error *err);
/* An fd for the user namespace of `pid`. */
int userns_open(pid_t pid, struct error *err);
/* An fd for a new, empty namespace with these maps. */
int userns_make(struct id_mappings uids, struct id_mappings gids, struct error *err);
