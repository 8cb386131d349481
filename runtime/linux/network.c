#include "linux/network.h"

#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/fd.h"
#include "base/number.h"
#include "base/text.h"

static int set_link(const char *name, bool up, struct error *err)
{
	scoped_fd int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	struct ifreq request = { 0 };

	snprintf(request.ifr_name, sizeof(request.ifr_name), "%s", name);
	if (fd >= 0 && ioctl(fd, SIOCGIFFLAGS, &request) == 0) {
		request.ifr_flags = (short)(up ? request.ifr_flags | IFF_UP : request.ifr_flags & ~IFF_UP);
		if (ioctl(fd, SIOCSIFFLAGS, &request) == 0)
			return 0;
	}
	return fail_errno(err, "set the interface %s %s", name, up ? "up" : "down");
}

int network_raise_loopback(struct error *err)
{
	return set_link("lo", true, err);
}

static int lower_links(void *unused, struct error *err)
{
	struct if_nameindex *links = if_nameindex();
	int result = 0;

	if (!links)
		return fail_errno(err, "list the container's interfaces");
	for (const struct if_nameindex *link = links; link->if_name && result == 0; link++)
		if (!same(link->if_name, "lo"))
			result = set_link(link->if_name, false, err);
	if_freenameindex(links);
	return result;
}

struct visit {
	int pidfd, result;
	int (*act)(void *context, struct error *err);
	void *context;
	struct error *err;
};

static int visitor_main(void *argument)
{
	struct visit *visit = argument;

	visit->result = setns(visit->pidfd, CLONE_NEWNET) < 0
				? fail_errno(visit->err, "enter the container's network namespace")
				: visit->act(visit->context, visit->err);
	return 0;
}

/* In a child that shares our memory and fds: under a rootless engine, nobody may return to the host's
 * network. */
int network_visit(int pidfd, int (*act)(void *context, struct error *err), void *context, struct error *err)
{
	const size_t stack_bytes = 256 * KIB;
	scoped_mem char *stack = xrealloc(NULL, stack_bytes);
	struct visit visit = { pidfd, fail(err, "the visit to the container's network was cut short"), act,
			       context, err };
	pid_t pid = clone(visitor_main, stack + stack_bytes, CLONE_VM | CLONE_FILES | CLONE_VFORK, &visit);

	if (pid < 0)
		return fail_errno(err, "start a process for the container's network");
	TEMP_FAILURE_RETRY(waitpid(pid, NULL, __WALL));
	return visit.result;
}

int network_disconnect(int pidfd, struct error *err)
{
	return network_visit(pidfd, lower_links, NULL, err);
}

int network_open_namespace(pid_t pid)
{
	scoped_mem char *path = pid ? xformat("/proc/%d/ns/net", pid) : xformat("/proc/self/ns/net");

	return open(path, O_RDONLY | O_CLOEXEC);
}

int network_open_counters(pid_t pid)
{
	scoped_mem char *path = xformat("/proc/%d/net/snmp", pid);

	return open(path, O_RDONLY | O_CLOEXEC);
}

int64_t network_count_unrouted(int counters_fd)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer text = { 0 };
	int64_t count = 0;
	/* The first line has the names of IP's counters, and the second their values. */
	struct strings lines =
		split(&arena, read_from_start(counters_fd, MIB, &text) < 0 ? "" : text.data, "\n");

	if (lines.count < 2)
		return 0;
	struct strings names = split(&arena, lines.items[0], " "),
		       values = split(&arena, lines.items[1], " ");

	for (size_t i = 0; i < names.count && i < values.count; i++)
		if (same(names.items[i], "OutNoRoutes"))
			parse_signed(values.items[i], &count);
	return count;
}

int network_listen(uint16_t port, const char *interface)
{
	const int type = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
	struct sockaddr_in6 any = { .sin6_family = AF_INET6, .sin6_port = htons(port) };
	scoped_fd int fd = socket(AF_INET6, type, 0);

	if (fd >= 0) {
		setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){ 0 }, sizeof(int));
	} else {
		/* The two kinds of address agree on where the port is, and on zeros for "any". */
		any.sin6_family = AF_INET;
		fd = socket(AF_INET, type, 0);
	}
	if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) < 0 ||
	    (interface &&
	     setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, interface, (socklen_t)strlen(interface)) < 0) ||
	    bind(fd, (struct sockaddr *)&any, sizeof(any)) < 0 || listen(fd, SOMAXCONN) < 0)
		return -1;
	return take_fd(&fd);
}

struct strings network_addressed_links(struct arena *arena)
{
	struct strings names = { 0 };
	struct ifaddrs *all;

	if (getifaddrs(&all) < 0)
		return names;
	for (const struct ifaddrs *one = all; one; one = one->ifa_next)
		if (one->ifa_addr && one->ifa_addr->sa_family == AF_INET && !(one->ifa_flags & IFF_LOOPBACK))
			add_once(arena, &names, text_before(arena, one->ifa_name, ":"));
	freeifaddrs(all);
	return names;
}
