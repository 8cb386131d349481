/* Keeping the network closed at a level that has none, whatever an engine attaches. */
#pragma once

#include "container/container.h"

/* Before init is born: suits the spec to a namespace that is the container's alone. */
void closed_network_plan(const struct container *c);
/* Some engines attach their network after `create`. Comes before each process is let run. */
int closed_network_check(const struct container *c, struct error *err);
