/* `create`, from the parent's side. inside/init.c has the child's. */
#pragma once

#include "launch/launch.h"

/* Makes the container whose config has been read, and leaves its init waiting. A failure leaves nothing. */
int container_create(struct launch *l, struct error *err);
/* Ends and removes one that is not to start after all, and records `cause`. Returns -1. */
int container_abandon(struct launch *l, struct error *cause);
