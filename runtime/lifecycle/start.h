#pragma once

#include "container/container.h"

/*
 * Lets a created container run its program. If that fails, the container is killed. A foreground run gets
 * no record of its start, as its decision and its outcome say it all.
 */
int container_start(struct container *c, bool is_detached, struct error *err);
/* Runs the poststart hooks. If one fails, the caller must destroy the container. */
int container_announce_start(const struct container *c, struct error *err);
