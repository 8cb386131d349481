#pragma once

#include "launch/launch.h"

/*
 * Starts another process in a container whose config has been restored. What `process` leaves unset comes
 * from the container's first. In the foreground this waits, and leaves the outcome in the task.
 */
int container_exec(struct launch *l, struct process *process, struct error *err);
/* The same decision and streams, for a task that borrows a process. The caller starts and concludes it. */
int container_admit(struct launch *l, struct process *process, struct error *err);

/* Starts a task's `builtin`, and leaves the channel to it open. It has no records and no supervisor. */
int container_visit(struct launch *l, struct process *process, struct error *err);
void container_leave(struct launch *l);
