/* sd_notify(3): a container gets a socket of its own, and we pass its READY= on to NOTIFY_SOCKET. */
#pragma once

#include "container/container.h"

/* If our caller wants to be told: adds the socket's directory and variable to the spec. */
int notify_offer(struct container *c, struct error *err);
/* Adds them again, if they were offered, to a spec that was read from the saved config. */
void notify_recall(struct container *c);
/* Leaves the socket, or -1 if there is nobody to tell. Comes before the program starts. */
int notify_listen(const struct container *c, int *fd, struct error *err);
/* Reads one message. Once READY= has been passed on, the socket is closed. */
void notify_relay(int *fd, pid_t main_pid);
/* For a detached container: relays until it is ready or has ended. */
void notify_await(const struct container *c, int *fd);
