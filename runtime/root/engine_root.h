/* A root that an engine, or whoever wrote the bundle, has made. */
#pragma once

#include "container/container.h"

int engine_root_check(const struct container *c, struct error *err);
/* At a sandbox level: gives the user an account and its mounts, and masks what no fixed list can name. */
void engine_root_plan(struct container *c, struct strings *notices);

/* Whether no other container has this root, so that what is mounted on it on the host is this one's alone. */
bool engine_root_is_own(const struct container *c, int root_fd);
/* Whether the engine will make an image of what is written there. */
bool engine_root_is_build_step(const struct container *c);
