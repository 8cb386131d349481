/* Fds that cross the container's edge: those that our caller passes in, and those that we send out. */
#pragma once

#include "launch/launch.h"

/* Socket activation: takes the fds of LISTEN_FDS, if they are meant for us, and tells the process of them. */
void handover_take_listeners(struct container *c, struct launch_options *options);
/* Fails for a preserved fd that is not open. Comes before we open any of our own that could stay. */
int handover_check_open(const struct launch_options *options, struct error *err);
/* Fails for one that would be a way out of the sandbox. */
int handover_check_level(const struct launch *l, struct error *err);

int handover_pidfd(const struct launch *l, struct error *err);
/* Sends the seccomp listener to the config's agent. If `*fd` is -1, it is the process's fd `number`. */
int handover_listener(struct launch *l, int32_t number, int *fd, struct error *err);
