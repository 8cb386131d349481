#pragma once

#include "container/launch.h"

/* Makes the container whose config has been read, and leaves its init waiting. A failure leaves nothing. */
int container_create(struct launch *l, struct error *err);
/* Creates and starts it. In the foreground it then waits, leaves the outcome in the task, and deletes it. */
int container_run(struct launch *l, struct error *err);
