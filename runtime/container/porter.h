/*
 * The porter is a process beside a container at a sandbox level. A seccomp filter holds two kinds of call
 * for it: listen(), so that it can pass connections in (inbound.h), and a chmod() that sets the group ID,
 * which it carries out only on a directory (setgid.h). It ends with the container. If it is killed, those
 * calls fail.
 */
#pragma once

#include "container/launch.h"

/* Adds to `l->filters` the one that holds calls, if any are to be held, and suits `*extra` to it. */
void porter_add_filter(struct launch *l, const struct seccomp_profile **extra);
/* Comes while init is still in the network namespace that its engine has set up. */
void porter_keep_network(struct launch *l);
/* Hands over a task's listener. The first task's starts the porter. */
int porter_take_listener(struct launch *l, int listener, struct error *err);

/* These do nothing in a container that has no porter. */
/* Takes the interfaces that an engine has added since `create`, and passes connections in from them. */
int porter_take_links(const struct container *c, struct error *err);
/* Nothing more is passed in, once this has returned 0. */
int porter_close_doors(const struct container *c, struct error *err);
