#include "network/porter.h"

#include <grp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include "base/aside.h"
#include "base/clock.h"
#include "base/file.h"
#include "linux/channel.h"
#include "linux/network.h"
#include "linux/setgid.h"
#include "network/inbound.h"

#define SOCKET_FILE "porter.sock"
#define ANSWER_TIMEOUT_MS (10 * SECOND_MS)

/* One byte, with an fd attached: a listener, or else a channel for the answer. */
enum errand {
	ERRAND_LISTENER,
	ERRAND_TAKE_LINKS,
	ERRAND_CLOSE_DOORS
};

struct porter {
	struct container *c;
	struct arena *arena;
	bool has_served;
	int init_pidfd, socket_fd;
	struct fds listeners;
	struct inbound inbound;
};

static bool passes_connections(const struct container *c)
{
	/* Only the root of some user namespace can go between two network namespaces. */
	return c->level.no_network && c->level.inbound != INBOUND_NONE && has_engine(c) && geteuid() == 0;
}

bool porter_has_work(const struct container *c)
{
	return confines_code(c) && c->state.maker != MADE_BY_SCAN && isolation_of(c)->shows_calls &&
	       (c->level.strict_seccomp || passes_connections(c));
}

bool porter_exists(const struct container *c)
{
	return is_sandbox(&c->level) && file_exists(c->dir_fd, SOCKET_FILE);
}

struct seccomp_filter porter_filter(const struct container *c, const struct seccomp_profile **strict)
{
	struct held_calls calls = { 0 };

	if (passes_connections(c))
		*list_add(c->arena, &calls) =
			(struct held_call){ SYS_listen, .otherwise = SECCOMP_RET_ALLOW };
	if (*strict)
		*strict = setgid_hold(c->arena, *strict, &calls);
	return held_calls_filter(c->arena, calls);
}

int porter_open_network(const struct container *c, pid_t init)
{
	return passes_connections(c) ? network_open_namespace(init) : -1;
}

static void run_errand(struct porter *p)
{
	scoped_fd int fd = -1;
	struct error err;
	char errand;

	if (receive_with_fd(p->socket_fd, &errand, 1, &fd) != 1 || fd < 0)
		return;
	if (errand == ERRAND_LISTENER) {
		*list_add(p->arena, &p->listeners) = take_fd(&fd);
		return;
	}
	if (errand == ERRAND_CLOSE_DOORS)
		inbound_close(&p->inbound);
	if (errand == ERRAND_TAKE_LINKS && inbound_take_links(&p->inbound, &err) < 0)
		channel_send_error(fd, &err);
	else
		channel_say(fd, MSG_READY, &err);
}

static void answer_call(struct porter *p, int listener)
{
	struct seccomp_notif call;

	if (held_call_receive(listener, &call) < 0)
		return;
	if (call.data.nr != SYS_listen) {
		held_call_answer(listener, &call, setgid_carry_out(listener, &call));
		return;
	}
	inbound_open_door(&p->inbound, listener, &call);
	held_call_let_through(listener, &call);
}

/* A listener hangs up once no process has its filter. */
static void serve_listeners(struct porter *p, const struct pollfd *events)
{
	for (size_t i = p->listeners.count; i-- > 0;) {
		if (events[i].revents & POLLIN) {
			answer_call(p, events[i].fd);
		} else if (events[i].revents) {
			close(events[i].fd);
			p->listeners.items[i] = p->listeners.items[--p->listeners.count];
		}
	}
}

/* Whoever drives a server over its port has a session, as much as one who runs an exec. */
static void note_session(struct porter *p)
{
	p->has_served = true;
	/* In a child, as a command that holds the lock may be waiting for us. */
	pid_t pid = fork();

	if (pid == 0)
		_exit(close_fds_except(3, &p->c->dir_fd, 1) < 0 ||
		      container_become_session(p->c, &(struct error){ 0 }) < 0);
	p->inbound.children += pid > 0;
}

static void serve(struct porter *p)
{
	enum {
		EVENT_END,
		EVENT_ERRAND,
		EVENT_DOORS,
		EVENT_LISTENERS
	};

	for (;;) {
		size_t count = EVENT_LISTENERS + p->listeners.count;
		scoped_mem struct pollfd *events = xrealloc(NULL, count * sizeof(*events));
		const int fds[] = { p->init_pidfd, p->socket_fd, p->inbound.doors_fd };

		for (size_t i = 0; i < count; i++)
			events[i] = (struct pollfd){
				i < EVENT_LISTENERS ? fds[i] : p->listeners.items[i - EVENT_LISTENERS], POLLIN
			};
		if (TEMP_FAILURE_RETRY(poll(events, count, -1)) < 0 || events[EVENT_END].revents)
			return;
		serve_listeners(p, events + EVENT_LISTENERS);
		if (events[EVENT_DOORS].revents && inbound_admit(&p->inbound) && !p->has_served)
			note_session(p);
		if (events[EVENT_ERRAND].revents)
			run_errand(p);
	}
}

int porter_start(struct container *c, int listener, int network_fd, struct pairs stand_ins, int *pidfd,
		 struct error *err)
{
	scoped_fd int socket_fd =
		bind_unix(container_socket_path(c, SOCKET_FILE), SOCK_DGRAM | SOCK_NONBLOCK);
	scoped_fd int dir_fd = open_directory(c->dir_fd, ".");
	struct porter p = { c, c->arena, false, c->pidfd, socket_fd, .inbound = NO_INBOUND };
	const int kept[] = { dir_fd, socket_fd, listener, c->pidfd, network_fd };
	pid_t pid = socket_fd < 0 ? -1 : fork_aside("maisbx-porter", kept, ARRAY_SIZE(kept), pidfd);

	if (pid != 0)
		return pid < 0 ? fail_errno(err, "start the porter") : 0;
	container_take_over(c, take_fd(&dir_fd));
	/* It acts on files with the code's rights, and no more. */
	setgroups(0, NULL);
	*list_add(p.arena, &p.listeners) = listener;
	if (passes_connections(c))
		inbound_begin(&p.inbound, c, network_fd, stand_ins);
	serve(&p);
	_exit(0);
}

static int send_errand(const struct container *c, enum errand errand, int fd)
{
	scoped_fd int socket_fd =
		connect_unix(container_socket_path(c, SOCKET_FILE), SOCK_DGRAM | SOCK_NONBLOCK);
	uint64_t deadline = now_ms() + ANSWER_TIMEOUT_MS;

	while (socket_fd >= 0 && send_with_fd(socket_fd, &(char){ (char)errand }, 1, fd) < 0)
		if (errno != EAGAIN || !pause_before_retry(deadline))
			return -1;
	return socket_fd < 0 ? -1 : 0;
}

int porter_take_listener(const struct container *c, int listener, struct error *err)
{
	/* With the porter gone its calls fail, as those of the container's other processes do. */
	if (send_errand(c, ERRAND_LISTENER, listener) < 0 && errno != ECONNREFUSED)
		return fail_errno(err, "reach the container's porter");
	return 0;
}

static int ask(const struct container *c, enum errand errand, struct error *err)
{
	scoped_fd int near_fd = -1;
	scoped_fd int far_fd = -1;

	if (channel_open(&near_fd, &far_fd, err) < 0)
		return -1;
	if (send_errand(c, errand, far_fd) < 0)
		return errno == ENOENT || errno == ECONNREFUSED
			       ? 0
			       : fail_errno(err, "reach the container's porter");
	release_fd(&far_fd);
	if (!wait_readable(near_fd, now_ms() + ANSWER_TIMEOUT_MS))
		return fail(err, "the container's porter did not answer");
	return channel_receive(near_fd, &(struct message){ 0 }, NULL, err);
}

int porter_take_links(const struct container *c, struct error *err)
{
	return passes_connections(c) ? ask(c, ERRAND_TAKE_LINKS, err) : 0;
}

int porter_close_doors(const struct container *c, struct error *err)
{
	return ask(c, ERRAND_CLOSE_DOORS, err);
}
