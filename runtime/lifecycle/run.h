/* What `run` and `sandbox` do with the container that they have just created. */
#pragma once

#include "launch/launch.h"

/* Starts it. In the foreground it then waits, leaves the outcome in the task, and deletes the container. */
int container_run(struct launch *l, struct error *err);
/* The part of that which follows the start. */
int container_attend(struct launch *l, struct error *err);
