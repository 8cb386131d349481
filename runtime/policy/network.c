#include "policy/network.h"

int parse_proxy(struct arena *arena, const char *text, struct url *proxy, struct error *err)
{
	if (!parse_url(arena, strstr(text, "://") ? text : arena_format(arena, "http://%s", text), proxy) ||
	    proxy->is_https)
		return fail(err, "give http://[USER:PASSWORD@]HOST:PORT");
	return 0;
}

static bool is_in_range(struct arena *arena, const char *range, const char *host)
{
	struct strings parts = split(arena, range, "/");
	struct in6_addr prefix, address;
	uint64_t bits;

	return parts.count == 2 && parse_address(parts.items[0], &prefix) &&
	       parse_unsigned(parts.items[1], &bits) && parse_address(host, &address) &&
	       address_is_within(&address, &prefix, bits);
}

bool bypasses_proxy(struct strings no_proxy, struct endpoint wanted)
{
	scoped_arena struct arena arena = { 0 };
	struct endpoint domain;

	for_each(entry, no_proxy) {
		if (strcmp(*entry, "*") == 0 || is_in_range(&arena, *entry, wanted.host))
			return true;
		if (parse_endpoint(&arena, *entry + strspn(*entry, "*."), &domain) &&
		    (!domain.port || domain.port == wanted.port) &&
		    (same(wanted.host, domain.host) ||
		     ends_with(wanted.host, arena_format(&arena, ".%s", domain.host))))
			return true;
	}
	return false;
}

static int check_proxy(const struct json *node, void *value, struct error *err)
{
	struct url proxy;

	if (!same(node->text, NO_PROXY_WORD) && parse_proxy(node->arena, node->text, &proxy, err) < 0)
		return failed(json_blame(node, err));
	return 0;
}

static const struct field fields[] = {
	FIELD(network_policy, "proxy", proxy, AS_CHECKED_STRING(check_proxy)),
	FIELD(network_policy, "no_proxy", no_proxy, AS_STRINGS),
	FIELD(network_policy, "max_connections", max_connections, AS_RANGE(uint64_t, 1, UINT32_MAX)),
	FIELD(network_policy, "max_open", max_open, AS_RANGE(uint64_t, 1, 10000)),
	FIELD(network_policy, "max_sent", max_sent, AS_SIZE),
	{ 0 },
};

const struct schema network_policy_schema = OBJECT_SCHEMA(struct network_policy, fields, NULL);
