/* Just enough of RFC 1035 to answer one question. No side effects. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

enum dns_code {
	DNS_NO_ERROR = 0,
	DNS_NO_SUCH_NAME = 3,
};

struct dns_query {
	const unsigned char *packet;
	size_t length;	  /* of the header and the question */
	const char *name; /* NULL when it is no host's name */
	bool wants_ipv4;
};

/* False for what is not a plain query, which gets no reply. */
bool dns_parse(struct arena *arena, const void *packet, size_t length, struct dns_query *query);
/* With the address, unless that is 0 or the query is for something else. */
void dns_reply(const struct dns_query *query, enum dns_code code, uint32_t ipv4, struct buffer *out);
