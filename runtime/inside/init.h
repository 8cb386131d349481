/* The child's side of `create`: from a new process to the container's program. */
#pragma once

#include "launch/launch.h"

/* The CLONE_* flags to start it with. */
uint64_t init_clone_flags(const struct namespaces *namespaces);
int init_main(struct launch *l, struct error *err);
