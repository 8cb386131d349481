/*
 * What ends a detached sandbox if its supervisor and relay are both killed at once. The container's pid
 * namespace lies inside another, whose first process, the anchor, lives only as long as one of those two.
 * When it ends, for that or any other reason, the kernel kills everything in both namespaces.
 */
#pragma once

#include "launch/launch.h"

/* The parent, before init is born. Starts one only for a container that needs it and can have it. */
int anchor_start(struct launch *l, struct error *err);

static inline bool is_anchored(const struct launch *l)
{
	return l->task.anchor_fd >= 0;
}

/* The child, before it has any namespace of its own. Returns in a sibling, in the anchor's namespace. */
int anchor_enter(struct launch *l, struct error *err);
