#pragma once

#include "container/container.h"

/* Lets a created container run its program. If a hook fails, the container is killed. */
int container_start(struct container *c, struct error *err);
/* Some engines attach their network after `create`. Comes before each process is let run. */
int container_leave_network(const struct container *c, struct error *err);
