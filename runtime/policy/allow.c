#include "policy/allow.h"

#include "base/text.h"

bool allow_is_preset(const char *entry)
{
	return same(entry, "pip") || same(entry, "npm");
}

int allow_parse(struct arena *arena, const char *entry, struct endpoint *rule, struct error *err)
{
	const char *below = after_prefix(entry, "*.");
	struct in6_addr address;

	if (strchr(entry, '/'))
		return fail(err, "give HOST or HOST:PORT, not a URL or a range");
	if (!parse_endpoint(arena, below ? below : entry, rule))
		return fail(err, "give a name, *.NAME or an address, and optionally a :PORT from 1 to 65535");
	if (parse_address(rule->host, &address) && below)
		return fail(err, "only a name can follow *.");
	if (same(rule->host, "0.0.0.0") || same(rule->host, "::"))
		return fail(err,
			    "that is no host's address: for a service on this host, give localhost:PORT");
	if (below)
		rule->host = arena_format(arena, "*.%s", rule->host);
	if (same(rule->host, "localhost") && !rule->port)
		return fail(err, "give the service's port too, as in localhost:8080");
	return 0;
}

int allow_check(const char *entry, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct endpoint rule;

	return allow_is_preset(entry) ? 0 : allow_parse(&arena, entry, &rule, err);
}

static bool covers_host(const char *pattern, const char *host)
{
	if (pattern[0] == '*')
		return ends_with(host, pattern + 1);
	if (same(pattern, "localhost") || same(host, "localhost"))
		return is_localhost(pattern) && is_localhost(host);
	return same(pattern, host);
}

bool allow_permits(struct allow_list list, struct endpoint wanted)
{
	for_each(rule, list)
		if (covers_host(rule->host, wanted.host) &&
		    (!wanted.port || (rule->port ? rule->port == wanted.port : is_web_port(wanted.port))))
			return true;
	return false;
}

bool allow_permits_address(struct allow_list list, const struct in6_addr *address, uint16_t port)
{
	scoped_arena struct arena arena = { 0 };
	const char *host = format_address(&arena, address);

	for_each(rule, list)
		if (covers_host(rule->host, host) && (!rule->port || rule->port == port))
			return true;
	return !address_range(address);
}

const char *allow_entry_for(struct arena *arena, struct endpoint wanted)
{
	if (is_web_port(wanted.port) && !same(wanted.host, "localhost"))
		wanted.port = 0;
	return format_endpoint(arena, wanted);
}
