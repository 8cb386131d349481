/*
 * Where a level makes an engine's root read-only, a few directories stay writable. What is written there
 * goes to one sized tmpfs, and what the image has there shows through an overlay.
 *
 * Docker copies files in and out on the host, and sees no mount that is only in the container's namespace.
 * So where the root is this container's alone, the parent mounts them on the host. Otherwise init does.
 */
#pragma once

#include "container/container.h"

/* Lists the places in the state. */
void scratch_plan(struct container *c, struct strings *notices);
/*
 * Both mount them, unless the other is to, and note each one's device. A place that cannot be had stays
 * read-only, with a line in `notices`. Init's root is replaced if that is itself a place.
 */
int scratch_attach_on_host(struct container *c, struct strings *notices, struct error *err);
int scratch_attach_inside(struct container *c, int *root_fd, struct strings *notices, struct error *err);
int scratch_resize(const struct container *c, struct error *err);
int scratch_detach(const struct container *c, struct error *err);

/* -1 unless what is at the place's path is what we mounted. */
int scratch_open(int root_fd, const struct scratch_place *place);
/* Whether the level still has it, after a demotion. */
bool scratch_is_granted(const struct container *c, int root_fd, const struct scratch_place *place);
/* Lists them among the mounts, for a report, and returns their paths. */
struct strings scratch_add_to_spec(const struct container *c);
