/* One request and its reply, for a client that is aimed. This is where a secret goes in, and is kept from
 * coming back. */
#pragma once

#include "egress/client.h"
#include "egress/http.h"

/* Start with the first three. */
struct exchange {
	struct http_message *request; /* its head has been read */
	const char *host, *path;      /* as the client wrote them */

	struct strings telltales;
	bool is_last; /* no other request can follow on the client's connection */
};

int exchange_run(struct client *client, struct exchange *exchange, struct error *err);
