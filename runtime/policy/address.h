/* IP addresses, and the ranges that are not the public internet. An IPv4 address is held IPv4-mapped. */
#pragma once

#include <netinet/in.h>

#include "base/memory.h"

/* Only the standard forms: no octal, hexadecimal or shortened IPv4, and no zone. */
bool parse_address(const char *text, struct in6_addr *address);
const char *format_address(struct arena *arena, const struct in6_addr *address);
struct in6_addr address_of_socket(const struct sockaddr *socket);
/* `ipv4` is in host order. */
struct in6_addr address_from_ipv4(uint32_t ipv4);
const char *format_ipv4(struct arena *arena, uint32_t ipv4);
/* 0 for an IPv6 address. */
uint32_t address_to_ipv4(const struct in6_addr *address);

/* `bits` counts as in 10.0.0.0/8 and fc00::/7. */
bool address_is_within(const struct in6_addr *address, const struct in6_addr *prefix, uint64_t bits);
/* "loopback", "private", "link-local", "metadata", "multicast" or "reserved"; NULL for a public address. */
const char *address_range(const struct in6_addr *address);
