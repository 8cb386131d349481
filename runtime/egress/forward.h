/* Plain HTTP, one request at a time, as each can name another host. */
#pragma once

#include "egress/client.h"

/*
 * Until the client is done. With `wants_tunnel` it is a client of the proxy, whose requests say where they
 * go, and a CONNECT ends this with the client aimed. Without, it is aimed already.
 */
int forward_requests(struct client *client, bool *wants_tunnel, struct error *err);
