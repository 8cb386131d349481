/* The little that a runtime does to a network namespace. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>
#include <sys/types.h>

int network_raise_loopback(struct error *err);
/* Calls `act` from inside the network namespace of the process `pidfd`. */
int network_visit(int pidfd, int (*act)(void *context, struct error *err), void *context, struct error *err);
/* Takes down every interface but loopback in the namespace of the process `pidfd`. */
int network_disconnect(int pidfd, struct error *err);

/* 0 is this process. Sets errno. */
int network_open_namespace(pid_t pid);
/* The counters of a process's namespace, which stay readable after the process has gone. */
int network_open_counters(pid_t pid);
/* How often something there found no route to an IPv4 address. 0 if that is not known. */
int64_t network_count_unrouted(int counters_fd);

/* These two are in our own namespace. */
/* A TCP listener on every address, of the one interface unless that is NULL. Sets errno. */
int network_listen(uint16_t port, const char *interface);
/* The interfaces, loopback aside, that have an IPv4 address. */
struct strings network_addressed_links(struct arena *arena);
