#include "policy/address.h"

#include <arpa/inet.h>
#include <string.h>

#define IPV4_OFFSET 12

/* The first row that holds an address decides. The facts are from IANA's special-purpose registries. */
static const struct range {
	const char *prefix;
	size_t bits;
	const char *name;
	size_t ipv4_offset; /* the address stands for the IPv4 address at this byte */
} ranges[] = {
	{ "169.254.169.254", 32, "metadata" },
	{ "100.100.100.200", 32, "metadata" }, /* Alibaba Cloud */
	{ "168.63.129.16", 32, "metadata" },   /* Azure, in public space */
	{ "192.0.0.192", 32, "metadata" },     /* Oracle Cloud */
	{ "fd00:ec2::254", 128, "metadata" },  /* AWS */
	{ "127.0.0.0", 8, "loopback" },
	{ "10.0.0.0", 8, "private" },
	{ "100.64.0.0", 10, "private" },
	{ "172.16.0.0", 12, "private" },
	{ "192.168.0.0", 16, "private" },
	{ "169.254.0.0", 16, "link-local" },
	{ "224.0.0.0", 4, "multicast" },
	{ "0.0.0.0", 8, "reserved" },
	{ "192.0.0.0", 24, "reserved" },
	{ "192.0.2.0", 24, "reserved" },
	{ "192.88.99.0", 24, "reserved" },
	{ "198.18.0.0", 15, "reserved" },
	{ "198.51.100.0", 24, "reserved" },
	{ "203.0.113.0", 24, "reserved" },
	{ "240.0.0.0", 4, "reserved" },
	{ "0.0.0.0", 0, NULL },
	{ "::1", 128, "loopback" },
	{ "fc00::", 7, "private" },
	{ "fec0::", 10, "private" },
	{ "fe80::", 10, "link-local" },
	{ "ff00::", 8, "multicast" },
	{ "64:ff9b::", 96, .ipv4_offset = IPV4_OFFSET }, /* NAT64 */
	{ "2002::", 16, .ipv4_offset = 2 },		 /* 6to4 */
	{ "2001::", 23, "reserved" },			 /* Teredo among them */
	{ "2001:db8::", 32, "reserved" },
	{ "3fff::", 20, "reserved" },
	{ "2000::", 3, NULL },
};

struct in6_addr address_from_ipv4(uint32_t ipv4)
{
	return (struct in6_addr){ .s6_addr32 = { 0, 0, htonl(0xffff), htonl(ipv4) } };
}

static uint32_t ipv4_at(const struct in6_addr *address, size_t offset)
{
	uint32_t ipv4;

	memcpy(&ipv4, address->s6_addr + offset, sizeof(ipv4));
	return ntohl(ipv4);
}

struct in6_addr address_of_socket(const struct sockaddr *socket)
{
	if (socket->sa_family == AF_INET6)
		return ((const struct sockaddr_in6 *)socket)->sin6_addr;
	return address_from_ipv4(ntohl(((const struct sockaddr_in *)socket)->sin_addr.s_addr));
}

const char *format_ipv4(struct arena *arena, uint32_t ipv4)
{
	struct in6_addr address = address_from_ipv4(ipv4);

	return format_address(arena, &address);
}

uint32_t address_to_ipv4(const struct in6_addr *address)
{
	return IN6_IS_ADDR_V4MAPPED(address) ? ipv4_at(address, IPV4_OFFSET) : 0;
}

bool parse_address(const char *text, struct in6_addr *address)
{
	struct in_addr ipv4;

	if (inet_pton(AF_INET, text, &ipv4) != 1)
		return inet_pton(AF_INET6, text, address) == 1;
	*address = address_from_ipv4(ntohl(ipv4.s_addr));
	return true;
}

const char *format_address(struct arena *arena, const struct in6_addr *address)
{
	char *text = arena_alloc(arena, INET6_ADDRSTRLEN);

	if (IN6_IS_ADDR_V4MAPPED(address))
		inet_ntop(AF_INET, address->s6_addr + IPV4_OFFSET, text, INET6_ADDRSTRLEN);
	else
		inet_ntop(AF_INET6, address, text, INET6_ADDRSTRLEN);
	return text;
}

bool address_is_within(const struct in6_addr *address, const struct in6_addr *prefix, uint64_t bits)
{
	uint64_t skipped = IN6_IS_ADDR_V4MAPPED(prefix) ? 8 * IPV4_OFFSET : 0;

	if (bits > 8 * sizeof(*prefix) - skipped)
		return false;
	for (unsigned bit = 0; bit < skipped + bits; bit++)
		if ((prefix->s6_addr[bit / 8] ^ address->s6_addr[bit / 8]) & (0x80 >> bit % 8))
			return false;
	return true;
}

const char *address_range(const struct in6_addr *address)
{
	struct in6_addr prefix;

	for_each_row(range, ranges) {
		if (!parse_address(range->prefix, &prefix) ||
		    !address_is_within(address, &prefix, range->bits))
			continue;
		struct in6_addr inner = address_from_ipv4(ipv4_at(address, range->ipv4_offset));

		return range->ipv4_offset ? address_range(&inner) : range->name;
	}
	return "reserved";
}
