/*
 * A user that stands for root acts on each of the config's mounts as its owner. Nothing changes on the host:
 * the mount is id-mapped. The strict seccomp profile keeps the user from leaving a set-ID file there.
 *
 * A rootless engine cannot id-map. There the process borrows the engine's root, who is an ordinary user of
 * the host and owns the volumes: in a user namespace of the process's own, that id is called 1000.
 */
#pragma once

#include "container/container.h"

/* The parent: changes the spec's mounts, or notes in the state that the container borrows root. */
void owners_plan(struct container *c);
/* The line for a mount that could not be id-mapped, or NULL if the user loses nothing by that. */
const char *owners_explain_unmapped(const struct container *c, const struct mount *mount,
				    const struct error *cause);
/* The child, once it needs no more privilege. Does nothing unless the process borrows root. */
int owners_borrow_root(const struct container *c, const struct user *user, int proc_fd,
		       bool *groups_are_fixed, struct error *err);
