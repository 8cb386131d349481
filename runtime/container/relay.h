/*
 * The second process beside a detached task at a sandbox level. It passes on the task's output, masked and
 * counted. It and the supervisor watch each other, and whichever is left stops the task.
 *
 * conmon stops reading as soon as it has reaped the task, so there the task's end must wait for the relay.
 * A pid namespace's first process cannot end while a zombie of the relay's is in it. Any other task gets a
 * stand-in: a parent that waits for the program, and then for the relay.
 */
#pragma once

#include "container/launch.h"

/* Before the child is born: gives it pipes, in the foreground or if its output is to be relayed. */
int relay_prepare(struct launch *l, struct error *err);
/* `supervisor_fd` ends when the supervisor does, and `owner_fd` is our pidfd. */
int relay_start(struct launch *l, int supervisor_fd, int owner_fd, struct error *err);

/* These two serve the foreground too. The second returns whether it stopped the task. */
void relay_set_filters(struct launch *l);
bool relay_stop_at_limit(struct launch *l);
