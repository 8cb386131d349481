/* The `network` and `credentials` sections of the policy file. docs/network.md describes them. */
#pragma once

#include "base/schema.h"
#include "policy/endpoint.h"

#define DEFAULT_MAX_CONNECTIONS 10000
#define DEFAULT_MAX_OPEN 512
#define DEFAULT_MAX_SENT (256 * MIB)
#define NO_PROXY_WORD "none"

/* Zeroed, it holds the defaults. */
struct network_policy {
	const char *proxy; /* NULL leaves it to the environment */
	struct strings no_proxy;
	uint64_t max_connections, max_open, max_sent;
};

extern const struct schema network_policy_schema;

/* [http://][USER:PASSWORD@]HOST[:PORT]. The error does not repeat it. */
int parse_proxy(struct arena *arena, const char *text, struct url *proxy, struct error *err);
/* Whether the host is one of these, or below one, or in one of these ranges, as in $no_proxy. */
bool bypasses_proxy(struct strings no_proxy, struct endpoint wanted);

struct credential {
	const char *name;
	struct url upstream; /* its path has no final slash */
	const char *ca_file;
	const char *header, *prefix;
	const char *file, *env; /* the secret comes from one of these three */
	struct strings command;
	const char *json_key; /* the secret is this member of what they give */
	uint64_t lifetime_ms;
	struct strings levels, projects;
	const char *url_variable, *key_variable;
};

struct credentials LIST(struct credential);

extern const struct schema credentials_schema;

const struct credential *credential_find(struct credentials credentials, const char *name);
bool credential_serves(const struct credential *credential, const char *level);
/* Whether a request's target is at or below the upstream's path, however the server reads it. */
bool credential_covers(const struct credential *credential, const char *target);
