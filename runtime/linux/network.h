/* The little that a runtime does to a network namespace. */
#pragma once

#include "base/error.h"

int network_raise_loopback(struct error *err);
/* Calls `act` from inside the network namespace of the process `pidfd`. */
int network_visit(int pidfd, int (*act)(void *context, struct error *err), void *context, struct error *err);
/* Takes down every interface but loopback in the namespace of the process `pidfd`. */
int network_disconnect(int pidfd, struct error *err);
