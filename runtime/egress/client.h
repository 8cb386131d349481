/* One connection from the container, which has a thread to itself, and the rules that it must pass. */
#pragma once

#include "egress/gate.h"
#include "egress/stream.h"

/* What the client would understand, were it told of a failure now. */
enum language {
	SPEAKS_NOTHING,
	SPEAKS_HTTP,
	SPEAKS_TLS,
};

struct client {
	struct gate *gate;
	struct arena arena;
	struct endpoint to;	 /* no host until a client of the proxy has named one */
	struct secret *secret;	 /* set when `to` is a credential's upstream */
	const struct url *proxy; /* set when `server` is the company's proxy, and wants whole URLs */
	enum language language;
	uint64_t era; /* the gate's, when it took this connection */
	struct strings denied;
	struct stream own, server;
};

/* Fails as ERROR_REFUSED. `denied` is for the result's list, and may be NULL. */
int client_refuse(struct client *client, const char *denied, struct error *err, const char *format, ...)
	printf_like(4);
/* The entry of that list for a host that the user may want to allow. */
const char *client_denied_host(struct client *client, struct endpoint wanted);

/* Sets where the client is going, if it may. `asked` can be an address that stands for something. */
int client_aim(struct client *client, struct endpoint asked, struct error *err);
/* Whether a name inside the protocol, which `what` describes, is where the client is going. */
int client_check_name(struct client *client, const char *what, const char *name, struct error *err);
/* Counts bytes that are about to leave. */
int client_spend(struct client *client, size_t bytes, struct error *err);
/* `address` and `reason` may be NULL. */
int client_record(struct client *client, const char *decision, const char *address, const char *reason,
		  struct error *err);
