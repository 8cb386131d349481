#include "launch/handover.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "container/status.h"
#include "policy/tighten.h"

#define FIRST_PASSED_FD 3

void handover_take_listeners(struct container *c, struct launch_options *options)
{
	const char *owner = getenv("LISTEN_PID"), *text = getenv("LISTEN_FDS");
	uint64_t count;

	/* Podman turns its own into --preserve-fds, and leaves the variables set. */
	if (!same(owner, arena_format(c->arena, "%d", getpid())) || !text || !parse_unsigned(text, &count) ||
	    count == 0 || count > INT32_MAX)
		return;
	options->preserve_fds += (uint32_t)count;
	*list_add(c->arena, &c->spec->process->env) =
		arena_format(c->arena, "LISTEN_FDS=%u", (uint32_t)count);
	*list_add(c->arena, &c->spec->process->env) = "LISTEN_PID=1";
}

int handover_check_open(const struct launch_options *options, struct error *err)
{
	/* Each fd of our own is close-on-exec, and no inherited one is. */
	for (uint32_t i = 0; i < options->preserve_fds; i++)
		if (fcntl(FIRST_PASSED_FD + (int)i, F_GETFD) != 0)
			return fail(err, "--preserve-fds %u: fd %u was not passed to maisbx",
				    options->preserve_fds, FIRST_PASSED_FD + i);
	return 0;
}

/* What the fd is, if it would give the process more than the level does. */
static const char *way_out(int fd, const struct level *level)
{
	struct stat info;
	int family;

	if (fstat(fd, &info) < 0 || S_ISDIR(info.st_mode))
		return "a directory, which leads to the host's other files";
	/* A socket stays in the host's network, and even a listening one can be made to connect. */
	if (level->no_network &&
	    getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){ sizeof(family) }) == 0 &&
	    family != AF_UNIX)
		return "a socket of the host's network";
	return NULL;
}

int handover_check_level(const struct launch *l, struct error *err)
{
	const struct container *c = l->container;

	for (uint32_t i = 0; i < l->options->preserve_fds && is_sandbox(&c->level); i++) {
		int fd = FIRST_PASSED_FD + (int)i;
		const char *what = way_out(fd, &c->level);

		if (what)
			return level_refuses(
				&c->level,
				arena_format(c->arena, "fd %d: it is %s. Do not pass it on", fd, what), err);
	}
	return 0;
}

static int send_to(const char *path, const char *data, size_t length, int fd)
{
	scoped_fd int socket_fd = connect_unix(path, SOCK_STREAM);

	return socket_fd < 0 ? -1 : send_with_fd(socket_fd, data, length, fd);
}

int handover_pidfd(const struct launch *l, struct error *err)
{
	/* runc's names for the two kinds of process. */
	const char *path = l->options->pidfd_socket, *kind = l->task.is_exec ? "setns" : "standard";

	if (!is_empty(path) && send_to(path, kind, strlen(kind), l->task.pidfd) < 0)
		return fail_errno(err, "send the pidfd to %s", path);
	return 0;
}

int handover_listener(struct launch *l, int32_t number, int *fd, struct error *err)
{
	const struct container *c = l->container;
	const struct seccomp_profile *profile = c->spec->os.seccomp;
	pid_t init = (pid_t)(l->task.is_exec ? c->state.init.pid : l->task.id.pid);
	struct json *message = json_new(c->arena, JSON_OBJECT);
	scoped_buffer struct buffer text = { 0 };

	if (!profile || !seccomp_notifies(profile))
		return fail(err, "the container's process sent a listener that nobody asked for");
	if (*fd < 0 && (*fd = (int)syscall(SYS_pidfd_getfd, l->task.pidfd, number, 0)) < 0)
		return fail_errno(err,
				  "linux.seccomp: take the listener, as the profile does not allow sendmsg");
	json_add_string(message, "ociVersion", OCI_VERSION);
	json_add_strings(message, "fds", (const char *[]){ "seccompFd", NULL });
	json_add_unsigned(message, "pid", l->task.id.pid);
	if (!is_empty(profile->listener_metadata))
		json_add_string(message, "metadata", profile->listener_metadata);
	json_attach(message, "state",
		    container_describe(c, l->task.is_exec ? container_status(c) : STATUS_CREATING, init));
	json_print(message, JSON_ONE_LINE, &text);
	if (send_to(profile->listener_path, text.data, text.length, *fd) < 0)
		return fail_errno(err,
				  "linux.seccomp.listenerPath: failed to connect with seccomp agent at %s",
				  profile->listener_path);
	return 0;
}
