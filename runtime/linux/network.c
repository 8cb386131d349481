#include "linux/network.h"

#include <net/if.h>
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
