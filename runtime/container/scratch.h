/*
 * Where a level makes an engine's root read-only, a few directories stay writable. What is written there
 * goes to one sized tmpfs, and what the image has there shows through an overlay.
 *
 * Docker copies files in and out on the host, and sees no mount that is only in the container's namespace.
 * So where the root is this container's alone, the parent mounts them on the host. Otherwise init does.
 */
#pragma once

#include "container/container.h"

/* The parent: lists the places in the state, from the root as it is on the host. Makes nothing. */
void scratch_plan(struct container *c, int root_fd);
/*
 * Mounts them and notes each one's device. A place that cannot be had stays read-only, with a line in
 * `notices`. Leaves the tmpfs in `space_fd`, which stays -1 if there is no place.
 */
int scratch_attach(struct container *c, int root_fd, int *space_fd, struct strings *notices,
		   struct error *err);
/* To the level as it is now. `space_fd` may be -1. */
int scratch_resize(const struct container *c, int space_fd, struct error *err);
int scratch_detach(const struct container *c, struct error *err);

/* -1 unless what is at the place's path is what we mounted. */
int scratch_open(int root_fd, const struct scratch_place *place);
/* Lists them among the mounts, for a report. */
void scratch_add_to_spec(const struct container *c);
