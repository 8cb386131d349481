/* What all of the gate's threads share. Only the names, the counts and the secrets ever change. */
#pragma once

#include <stdatomic.h>

#include "egress/names.h"
#include "egress/secrets.h"
#include "policy/allow.h"
#include "policy/network.h"

struct gate {
	struct allow_list rules;
	struct network_policy network;	      /* with its defaults filled in */
	struct url *http_proxy, *https_proxy; /* NULL for none */
	struct LIST(struct secret) secrets;
	struct names names;
	SSL_CTX *hello_context;
	_Atomic uint64_t open, connections, sent;
	_Atomic uint64_t era; /* counts each pause and each end of one, so it is odd during a pause */
};
