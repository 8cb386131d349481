/*
 * The porter is a process beside a container at a sandbox level. A seccomp filter holds two kinds of call
 * for it: listen(), so that it can pass connections in (inbound.h), and a chmod() that sets the group ID,
 * which it carries out only on a directory (setgid.h). It ends with the container. If it is killed, those
 * calls fail.
 */
#pragma once

#include "container/container.h"
#include "linux/held_calls.h"

/* For a container that is being made, and for one that exists. */
bool porter_has_work(const struct container *c);
bool porter_exists(const struct container *c);
/* The filter that holds calls for it. `*strict`, which may be NULL, becomes a profile that lets them come so
 * far. */
struct seccomp_filter porter_filter(const struct container *c, const struct seccomp_profile **strict);

/* The network namespace of init, while that is still the one that its engine has set up. -1 if it is not
 * needed. */
int porter_open_network(const struct container *c, pid_t init);
/* With init's listener. `stand_ins` are those of its secrets. Leaves the porter's pidfd. */
int porter_start(struct container *c, int listener, int network_fd, struct pairs stand_ins, int *pidfd,
		 struct error *err);
/* Hands over an exec's. */
int porter_take_listener(const struct container *c, int listener, struct error *err);

/* These do nothing in a container that has no porter. */
/* Takes the interfaces that an engine has added since `create`, and passes connections in from them. */
int porter_take_links(const struct container *c, struct error *err);
/* Nothing more is passed in, once this has returned 0. */
int porter_close_doors(const struct container *c, struct error *err);
