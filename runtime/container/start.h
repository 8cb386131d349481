#pragma once

#include "container/container.h"

/* Lets a created container run its program. If a hook fails, the container is killed. */
int container_start(struct container *c, struct error *err);
