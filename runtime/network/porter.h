/* Whether a container has a porter (porter/porter.h), and the errands that it takes for the network. */
#pragma once

#include "container/container.h"

#define PORTER_SOCKET "porter.sock"

/* One byte, with an fd attached: a listener, or else a channel for the answer. */
enum errand {
	ERRAND_LISTENER, /* the listener's task follows, as JSON, unless the porter is of version 0 */
	ERRAND_TAKE_LINKS,
	ERRAND_CLOSE_DOORS
};

/* For a container that is being made: decides whether its porter will judge each execve. */
void porter_plan(struct container *c);
/* For a container that is being made, and for one that exists. */
bool porter_has_work(const struct container *c);
bool porter_exists(const struct container *c);
bool porter_passes_connections(const struct container *c);
/* The network namespace of init, while that is still the one that its engine has set up. -1 if it is not
 * needed. */
int porter_open_network(const struct container *c, pid_t init);

/* Returns a socket for errands, or -1 with errno ECONNREFUSED if the porter has gone. */
int porter_connect(const struct container *c);
/* These do nothing in a container that has no porter. */
/* Takes the interfaces that an engine has added since `create`, and passes connections in from them. */
int porter_take_links(const struct container *c, struct error *err);
/* Nothing more is passed in, once this has returned 0. */
int porter_close_doors(const struct container *c, struct error *err);
