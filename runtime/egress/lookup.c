#include "egress/lookup.h"

#include <sys/socket.h>

#include "egress/dns.h"
#include "egress/keeper.h"

static enum dns_code refuse(struct arena *arena, const char *name, const char *denied, const char *why)
{
	struct egress_report report = { "lookup", "refused", arena_format(arena, "%s %s", name, why), name };
	struct error ignored;

	*list_add(arena, &report.denied) = denied;
	keeper_record(&report, &ignored);
	return DNS_NO_SUCH_NAME;
}

static enum dns_code decide(struct gate *gate, struct arena *arena, const char *name, uint32_t *ipv4)
{
	struct error ignored;

	/* Asking for the name of an address is no attempt to reach a host. */
	if (!name || ends_with(name, ".in-addr.arpa") || ends_with(name, ".ip6.arpa"))
		return DNS_NO_SUCH_NAME;
	if ((*ipv4 = same(name, "localhost") ? INADDR_LOOPBACK : names_find(&gate->names, name)))
		return DNS_NO_ERROR;
	if (!allow_permits(gate->rules, (struct endpoint){ name }))
		return refuse(arena, name, arena_format(arena, "host:%s", name), "is not on the allow-list");
	if (!(*ipv4 = names_add(&gate->names, name)))
		return refuse(arena, name, "limit:names", "is one name too many");
	keeper_record(&(struct egress_report){ "lookup", "allowed", .host = name }, &ignored);
	return DNS_NO_ERROR;
}

void lookup_serve(struct gate *gate, int fd)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer reply = { 0 };
	unsigned char packet[512];
	struct sockaddr_in client;
	socklen_t size = sizeof(client);
	ssize_t length = recvfrom(fd, packet, sizeof(packet), 0, (struct sockaddr *)&client, &size);
	struct dns_query query;
	uint32_t ipv4 = 0;

	if (length < 0 || !dns_parse(&arena, packet, (size_t)length, &query))
		return;
	enum dns_code code = decide(gate, &arena, query.name, &ipv4);

	dns_reply(&query, code, ipv4, &reply);
	sendto(fd, reply.data, reply.length, 0, (struct sockaddr *)&client, size);
}
