/* Hosts, ports and URLs, as operators and clients write them. */
#pragma once

#include "policy/address.h"

#define MAX_HOST_LENGTH 253
#define HTTP_PORT 80
#define HTTPS_PORT 443

static inline bool is_web_port(uint16_t port)
{
	return port == HTTP_PORT || port == HTTPS_PORT;
}

/* Each host has one spelling: a name in lower case with no final dot, or an address with no brackets. */
struct endpoint {
	const char *host;
	uint16_t port; /* 0 when none was given */
};

/* That spelling; NULL for what is neither a name nor an address. */
const char *parse_host(struct arena *arena, const char *text);
/* HOST[:PORT]. An IPv6 address needs brackets when a port follows. */
bool parse_endpoint(struct arena *arena, const char *text, struct endpoint *endpoint);
const char *format_endpoint(struct arena *arena, struct endpoint endpoint);
/* `localhost`, and the two addresses that it stands for. */
bool is_localhost(const char *host);

struct url {
	bool is_https;
	const char *userinfo;  /* still percent-encoded; NULL when there is none */
	const char *authority; /* the host and port as they were written */
	struct endpoint at;    /* its port is always set */
	const char *path;      /* all that follows the authority, which may be nothing */
};

/* An http or https URL. */
bool parse_url(struct arena *arena, const char *text, struct url *url);
/* The same URL without its user and password. */
const char *format_url(struct arena *arena, const struct url *url);
const char *percent_decode(struct arena *arena, const char *text);
