/* The connection out: resolving the name, judging its addresses, and the company's proxy. */
#pragma once

#include "egress/client.h"

/* Opens `client->server`, unless it is open. With `is_plain_http` it may be a proxy that wants whole URLs. */
int dial(struct client *client, bool is_plain_http, struct error *err);
/* Nothing for a proxy that has no user. */
void add_proxy_authorization(struct buffer *head, const struct url *proxy);
