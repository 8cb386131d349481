#include "container/notify.h"

#include <linux/mount.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/utf8.h"

#define DIRECTORY "notify"
#define SOCKET_FILE DIRECTORY "/notify.sock"
#define BARRIER_TIMEOUT_MS (30 * SECOND_MS)

static const char *host_socket(void)
{
	return getenv("NOTIFY_SOCKET");
}

void notify_recall(struct container *c)
{
	if (!file_exists(c->dir_fd, DIRECTORY))
		return;
	*list_add(c->arena, &c->spec->mounts) = (struct mount){
		.source = container_path(c, DIRECTORY),
		.destination = "/run/" DIRECTORY,
		.kind = MOUNT_BIND,
		.top.set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOEXEC,
	};
	*list_add(c->arena, &c->spec->process->env) = "NOTIFY_SOCKET=/run/" SOCKET_FILE;
}

int notify_offer(struct container *c, struct error *err)
{
	if (is_empty(host_socket()) || !has_engine(c))
		return 0;
	/* The directory, since `start` makes the socket anew. */
	if (mkdirat(c->dir_fd, DIRECTORY, 0) < 0 || fchmodat(c->dir_fd, DIRECTORY, 0755, 0) < 0)
		return fail_errno(err, "make the directory for NOTIFY_SOCKET");
	notify_recall(c);
	return 0;
}

int notify_listen(const struct container *c, int *fd, struct error *err)
{
	if (is_empty(host_socket()) || !file_exists(c->dir_fd, DIRECTORY))
		return 0;
	unlinkat(c->dir_fd, SOCKET_FILE, 0);
	if ((*fd = bind_unix(container_socket_path(c, SOCKET_FILE), SOCK_DGRAM | SOCK_NONBLOCK)) < 0 ||
	    fchmodat(c->dir_fd, SOCKET_FILE, 0777, 0) < 0)
		return fail_errno(err, "make the container's NOTIFY_SOCKET");
	return 0;
}

static int connect_to_host(void)
{
	const char *name = host_socket();
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t length = strnlen(name, sizeof(address.sun_path));
	scoped_fd int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	memcpy(address.sun_path, name, length);
	if (name[0] == '@')
		address.sun_path[0] = '\0';
	length += offsetof(struct sockaddr_un, sun_path);
	return fd < 0 || connect(fd, (struct sockaddr *)&address, (socklen_t)length) < 0 ? -1 : take_fd(&fd);
}

/* systemd tells whose a message is by its sender, so we must not exit before it has read ours. */
static void await_barrier(int host_fd)
{
	const char barrier[] = "BARRIER=1";
	scoped_fd int read_end = -1;
	scoped_fd int write_end = -1;

	if (make_pipe(&read_end, &write_end) < 0 ||
	    send_with_fd(host_fd, barrier, strlen(barrier), write_end) < 0)
		return;
	release_fd(&write_end);
	wait_readable(read_end, now_ms() + BARRIER_TIMEOUT_MS);
}

static void tell_host(const char *ready, pid_t main_pid)
{
	scoped_mem char *text = xformat("%s\nMAINPID=%d\n", ready, main_pid);
	scoped_fd int fd = connect_to_host();

	if (fd < 0 || write_all(fd, text, strlen(text)) < 0)
		log_warning("cannot reach NOTIFY_SOCKET %s: %s", host_socket(), strerror(errno));
	else if (main_pid != getpid())
		await_barrier(fd);
}

void notify_relay(int *fd, pid_t main_pid)
{
	scoped_arena struct arena arena = { 0 };
	char text[4096] = "";
	struct strings lines = split(&arena, read(*fd, text, sizeof(text) - 1) > 0 ? text : "", "\n");

	/* Any other line would let the container steer our caller's service. */
	for_each(line, lines) {
		if (after_prefix(*line, "READY=")) {
			tell_host(printable(&arena, *line), main_pid);
			release_fd(fd);
			return;
		}
	}
}

void notify_await(const struct container *c, int *fd)
{
	while (*fd >= 0 && wait_for_either(*fd, c->pidfd, NO_DEADLINE) == *fd)
		notify_relay(fd, (pid_t)c->state.init.pid);
}
