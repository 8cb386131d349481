/*
 * Where a level makes an engine's root read-only, an empty working directory becomes a sized tmpfs. It is
 * mounted on the host, under the root, because Docker copies files in and out there, and sees no mount that
 * is only in the container's namespace.
 */
#pragma once

#include "container/container.h"

/* Comes before init is spawned, which takes the mount along with the root. */
int workdir_attach(const struct container *c, struct error *err);

/* These do nothing in a container that has no such tmpfs. */

/* Lists it among the mounts, for a report on a container that exists. */
void workdir_add_to_spec(const struct container *c);
/* After a demotion. */
int workdir_resize(const struct container *c, struct error *err);
/* Gives the container's user what was copied in from outside, which keeps the owner that it had there. */
int workdir_hand_over(const struct container *c, struct error *err);
int workdir_detach(const struct container *c, struct error *err);
