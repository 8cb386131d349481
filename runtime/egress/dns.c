#include "egress/dns.h"

#include <string.h>

#include "policy/endpoint.h"

#define HEADER_BYTES 12
#define MAX_LABEL_BYTES 63
#define MAX_NAME_BYTES 255
#define TTL_SECONDS 60

enum {
	FLAG_REPLY = 0x80,
	FLAG_OPCODE = 0x78,
	FLAG_AUTHORITATIVE = 0x04,
	FLAG_WANTS_RECURSION = 0x01,
	FLAG_HAS_RECURSION = 0x80, /* in the second byte */
};

/* Type A, class IN. */
static const unsigned char ipv4_kind[] = { 0, 1, 0, 1 };

bool dns_parse(struct arena *arena, const void *packet, size_t length, struct dns_query *query)
{
	const unsigned char *bytes = packet, *name = bytes + HEADER_BYTES;
	char text[MAX_NAME_BYTES] = "";
	bool is_plain = true;
	size_t at = 0;

	if (length <= HEADER_BYTES || (bytes[2] & (FLAG_REPLY | FLAG_OPCODE)) || bytes[4] != 0 ||
	    bytes[5] != 1)
		return false;
	/* A question has nothing before it to point to, so a compressed label is refused as too long. */
	for (size_t label; (label = name[at]) > 0; at += label + 1) {
		if (label > MAX_LABEL_BYTES || at + label + 1 >= MAX_NAME_BYTES ||
		    HEADER_BYTES + at + label + 1 >= length)
			return false;
		memcpy(text + at, name + at + 1, label);
		is_plain = is_plain && strcspn(text + at, ".") == label;
		text[at + label] = '.';
	}

	size_t end = HEADER_BYTES + at + 1 + sizeof(ipv4_kind);

	if (end > length)
		return false;
	*query = (struct dns_query){
		.packet = bytes,
		.length = end,
		.name = is_plain ? parse_host(arena, text) : NULL,
		.wants_ipv4 = memcmp(name + at + 1, ipv4_kind, sizeof(ipv4_kind)) == 0,
	};
	return true;
}

void dns_reply(const struct dns_query *query, enum dns_code code, uint32_t ipv4, struct buffer *out)
{
	bool has_answer = ipv4 && query->wants_ipv4;
	const unsigned char header[HEADER_BYTES] = {
		query->packet[0],
		query->packet[1],
		FLAG_REPLY | FLAG_AUTHORITATIVE | (query->packet[2] & FLAG_WANTS_RECURSION),
		(unsigned char)(FLAG_HAS_RECURSION | code),
		[5] = 1,
		[7] = has_answer,
	};
	const unsigned char same_name[] = { 0xc0, HEADER_BYTES };
	const unsigned char lifetime_and_size[] = { 0, 0, 0, TTL_SECONDS, 0, sizeof(ipv4) };

	buffer_add(out, header, sizeof(header));
	buffer_add(out, query->packet + HEADER_BYTES, query->length - HEADER_BYTES);
	if (!has_answer)
		return;
	buffer_add(out, same_name, sizeof(same_name));
	buffer_add(out, ipv4_kind, sizeof(ipv4_kind));
	buffer_add(out, lifetime_and_size, sizeof(lifetime_and_size));
	buffer_add(out, &(uint32_t){ htonl(ipv4) }, sizeof(ipv4));
}
