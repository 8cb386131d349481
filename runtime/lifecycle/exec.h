#pragma once

#include "launch/launch.h"

/*
 * Starts another process in a container whose config has been restored. What `process` leaves unset comes
 * from the container's first. In the foreground this waits, and leaves the outcome in the task.
 */
int container_exec(struct launch *l, struct process *process, struct error *err);
