/* The user of an engine's container at a sandbox level has a name and a home, whatever the image has. */
#pragma once

#include "container/container.h"

/* The parent: chooses the home, from the root as it is on the host. */
void account_plan(struct container *c);
/* Init: adds the user and its group to /etc/passwd and /etc/group, if they are not there. */
int account_add_names(const struct container *c, int root_fd, struct error *err);
/* Sets HOME, for a process of that user's that has none to write in. */
void account_set_home(const struct container *c, struct process *process);
