#include "network/sockets.h"

#include <net/if.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "base/file.h"
#include "linux/network.h"
#include "root/cover.h"

#define DNS_PORT 53
/* Each is a socket in flight, and the kernel allows a user as many of those as open files: often 1,024. */
#define MAX_PORTS 1000
#define RESOLV_CONF "nameserver 127.0.0.1\n"

struct ports LIST(uint16_t);

/* Where resolvers look when there is no resolv.conf at all. */
static int make_dns_socket(struct error *err)
{
	scoped_fd int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	struct sockaddr_in address = { AF_INET, htons(DNS_PORT), { htonl(INADDR_LOOPBACK) } };

	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) < 0)
		return fail_errno(err, "listen for DNS");
	return take_fd(&fd);
}

/* On every address, as each name gets its own. Not on every interface, as an engine may yet add one. */
static int make_listener(uint16_t port, struct error *err)
{
	int fd = network_listen(port, "lo");

	return fd < 0 ? fail_errno(err, "listen on port %u", port) : fd;
}

static int add_ipv4(int fd, const struct in6_addr *address, size_t alias)
{
	struct sockaddr_in host = { .sin_family = AF_INET, .sin_addr = { htonl(address_to_ipv4(address)) } },
			   mask = { .sin_family = AF_INET, .sin_addr = { UINT32_MAX } };
	struct ifreq request = { 0 };

	snprintf(request.ifr_name, sizeof(request.ifr_name), "lo:%u", (unsigned)alias);
	memcpy(&request.ifr_addr, &host, sizeof(host));
	if (ioctl(fd, SIOCSIFADDR, &request) < 0)
		return -1;
	memcpy(&request.ifr_netmask, &mask, sizeof(mask));
	return ioctl(fd, SIOCSIFNETMASK, &request);
}

static int add_to_loopback(struct arena *arena, const struct in6_addr *address, size_t alias,
			   struct error *err)
{
	bool is_ipv4 = IN6_IS_ADDR_V4MAPPED(address);
	scoped_fd int fd = socket(is_ipv4 ? AF_INET : AF_INET6, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	/* struct in6_ifreq, whose header clashes with the C library's. */
	struct {
		struct in6_addr address;
		uint32_t prefix_bits, interface;
	} ipv6 = { *address, 128, if_nametoindex("lo") };

	if ((fd < 0 || (is_ipv4 ? add_ipv4(fd, address, alias) : ioctl(fd, SIOCSIFADDR, &ipv6)) < 0) &&
	    errno != EEXIST)
		return fail_errno(err, "give the loopback interface the address %s",
				  format_address(arena, address));
	return 0;
}

/* A client that connects straight to a listed address then reaches the gate. */
static int add_addresses(struct arena *arena, struct allow_list rules, struct error *err)
{
	/* With no address but 127.0.0.1, AI_ADDRCONFIG makes glibc ask for no IPv4 address. */
	struct in6_addr address = address_from_ipv4(PROXY_ADDRESS);
	size_t alias = 0;

	if (add_to_loopback(arena, &address, alias++, err) < 0)
		return -1;
	for_each(rule, rules)
		if (parse_address(rule->host, &address) && !is_localhost(rule->host) &&
		    add_to_loopback(arena, &address, alias++, err) < 0)
			return -1;
	return 0;
}

static void add_port(struct arena *arena, struct ports *ports, uint16_t port)
{
	for_each(known, *ports)
		if (*known == port)
			return;
	*list_add(arena, ports) = port;
}

static int find_ports(struct arena *arena, struct allow_list rules, struct ports *ports, struct error *err)
{
	for_each(rule, rules) {
		add_port(arena, ports, rule->port ? rule->port : HTTP_PORT);
		add_port(arena, ports, rule->port ? rule->port : HTTPS_PORT);
		if (ports->count > MAX_PORTS)
			return fail(err, "it names more than the limit of %d different ports", MAX_PORTS);
	}
	add_port(arena, ports, GATE_PORT);
	return 0;
}

/* A failure ends init, which closes what was not sent. */
static int send_sockets(struct arena *arena, int link_fd, struct ports ports, struct error *err)
{
	struct fds batch = { 0 };

	if ((*list_add(arena, &batch) = make_dns_socket(err)) < 0)
		return -1;
	for_each(port, ports)
		if ((batch.count == SOCKETS_IN_BATCH && egress_send_sockets(link_fd, &batch, err) < 0) ||
		    (*list_add(arena, &batch) = make_listener(*port, err)) < 0)
			return -1;
	if (egress_send_sockets(link_fd, &batch, err) < 0)
		return -1;
	return egress_send_sockets(link_fd, &(struct fds){ 0 }, err);
}

int egress_make_sockets(struct arena *arena, const struct egress_plan *plan, struct error *err)
{
	struct allow_list rules = { 0 };
	struct ports ports = { 0 };

	if (egress_plan_rules(arena, plan, &rules, err) < 0 || find_ports(arena, rules, &ports, err) < 0 ||
	    add_addresses(arena, rules, err) < 0)
		return -1;
	return send_sockets(arena, plan->near_fd, ports, err);
}

int egress_point_resolver(int root_fd, struct error *err)
{
	/* If it cannot be made then there is no such file, which means the same as ours. */
	return cover_file(root_fd, "/etc/resolv.conf", RESOLV_CONF, NULL, err);
}
