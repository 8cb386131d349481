/*
 * What a container's root is made of. Each kind of part is a row of one table in root.c, and does nothing in
 * a container that has no such part. The config's own mounts come on top, from mounts.h.
 */
#pragma once

#include "container/container.h"

/* These two make nothing. The second notes in the state and the spec what the level adds. */
int root_check(const struct container *c, struct error *err);
void root_plan(struct container *c, struct strings *notices);
/* The parent, before init is born. A part that it can do without leaves a line in `notices`. */
int root_attach(struct container *c, struct strings *notices, struct error *err);
/* To the level as it is now, for the parts that this process attached. */
int root_resize(const struct container *c, struct error *err);
/* However little was attached. */
int root_detach(const struct container *c, struct error *err);
