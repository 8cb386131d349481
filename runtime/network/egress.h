/*
 * The runtime's side of the network allow-list. The container has only loopback, and reaches out through
 * the gate, a program of its own in runtime/egress.
 *
 *   init ── sockets ──► gate ── reports, and asks for secrets ──► keeper ──► audit log
 */
#pragma once

#include "container/container.h"
#include "network/protocol.h"

/* Names a directory whose binds the operator did not choose, and which so earn no credential. */
#define UNASKED_BINDS_ANNOTATION "dev.maisbx.unasked-binds"

/* Leaves in `c->egress` the hosts and credentials of a container to be. It needs the level and the spec. */
int egress_plan(struct container *c, struct error *err);
/* The same for a container that exists. */
int egress_restore(struct container *c, struct error *err);

/* The parent, before init is born: makes and saves the plan. */
int egress_prepare(struct container *c, struct error *err);
/* Init, in its final network namespace: makes the sockets, and points the resolver at them. */
int egress_enter(struct container *c, int root_fd, struct error *err);
/* The parent, once init is ready. The gate serves until `init_pidfd` shows its end. */
int egress_start(struct container *c, int init_pidfd, struct error *err);
/* For an `exec`. Init gets them from egress_enter(). */
int egress_add_variables(struct container *c, struct process *process, struct error *err);
/* The network is closed, and the gate's records are in the log, when this returns 0. */
int egress_close(const struct container *c, struct error *err);
/* Once this returns 0, the gate is paused if a command is restricted, and else is not. */
int egress_review_pause(const struct container *c, struct error *err);
/* How far the gate's list of refusals goes now. */
uint64_t egress_mark_refusals(const struct container *c);
/* Adds what was refused, and why anything failed, since that mark. The gate cannot tell whose it was. */
void egress_list_refusals(const struct container *c, uint64_t mark, struct strings *denied,
			  struct strings *reasons);
