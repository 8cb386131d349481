/* `create`, from the parent's side. inside/init.c has the child's. */
#pragma once

#include "launch/launch.h"

/* Makes the container whose config has been read, and leaves its init waiting. A failure leaves nothing. */
int container_create(struct launch *l, struct error *err);
/* Ends and removes one that is not to start after all, and records `cause`. Returns -1. */
int container_abandon(struct launch *l, struct error *cause);

/* The steps that `restore` shares. The first takes the id, and saves the state and the config. */
int container_reserve(struct container *c, struct error *err);
int container_apply_resources(const struct container *c, struct error *err);
int container_remember_init(struct launch *l, struct error *err);
