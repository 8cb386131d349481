/*
 * The second process beside a detached task at a sandbox level. It passes on the task's output, masked and
 * counted, and tells how the task ended. It and the supervisor watch each other, and whichever is left stops
 * the task.
 *
 * conmon stops reading as soon as it has reaped the task, so there the task's end must wait for the relay.
 * A pid namespace's first process cannot end while a zombie of the relay's is in it. Any other task gets an
 * escort: a parent that waits for the program, and then for the relay.
 */
#pragma once

#include "task/task.h"

/* `owner_fd` is our pidfd. Returns a socket for the supervisor, which ends when the relay does. */
int relay_start(struct container *c, struct task *task, int owner_fd, struct error *err);
