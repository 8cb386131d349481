#include "container/relay.h"

#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/caller.h"
#include "base/file.h"
#include "container/supervisor.h"

enum {
	EVENT_STAND_IN = STREAM_EVENTS,
	EVENT_WATCHED,
	EVENTS
};

int relay_prepare(struct launch *l, struct error *err)
{
	const struct container *c = l->container;

	if (l->task.process->terminal)
		return 0;
	if (!l->options->detach)
		return streams_make_pipes(&l->streams, err);
	if (c->state.is_pause || (!c->level.redacts && !c->level.limits.output))
		return 0;
	if (streams_make_output_pipes(&l->streams, err) < 0)
		return -1;
	if (!after_prefix(find_caller()->name, "conmon"))
		return 0;
	l->streams.needs_zombie = !l->task.is_exec && c->state.owns_pid_namespace;
	if (l->streams.needs_zombie)
		return 0;
	if (make_socket_pair(SOCK_STREAM, &l->streams.relay_end, &l->streams.stand_in_end) < 0)
		return fail_errno(err, "make a socket for the relay");
	return 0;
}

void relay_set_filters(struct launch *l)
{
	const struct container *c = l->container;

	streams_filter(c->arena, &l->streams, c->level.limits.output,
		       c->level.redacts ? &l->task.secrets.values : NULL);
}

bool relay_stop_at_limit(struct launch *l)
{
	struct container *c = l->container;

	if (!streams_overflowed(&l->streams))
		return false;
	task_stop(c, &l->task, ENDED_OUTPUT,
		  arena_format(c->arena, "stopped at the output limit of %s",
			       format_size(c->arena, l->streams.output_limit)));
	return true;
}

/* The container has not started, so none of its code sees this process alive. */
static pid_t make_zombie(int init_pidfd)
{
	pid_t pid = setns(init_pidfd, CLONE_NEWPID) < 0 ? -1 : fork();

	if (pid == 0)
		_exit(0);
	if (pid > 0)
		waitid(P_PID, (id_t)pid, &(siginfo_t){ 0 }, WEXITED | WNOWAIT);
	return pid;
}

static void let_task_end(struct launch *l)
{
	release_fd(&l->streams.relay_end);
	if (l->streams.needs_zombie)
		waitpid(-1, NULL, 0);
	l->streams.needs_zombie = false;
}

/* An owner that gives up dismisses the supervisor, so the supervisor's end counts only after the owner's. */
static void copy_and_watch(struct launch *l, int owner_fd, int supervisor_fd)
{
	int watched_fd = owner_fd;
	bool stopped = false, was_abandoned = false;

	for (;;) {
		struct pollfd events[EVENTS] = {
			[EVENT_STAND_IN] = { .fd = l->streams.relay_end, .events = POLLIN },
			[EVENT_WATCHED] = { .fd = watched_fd, .events = POLLIN },
		};

		streams_watch(&l->streams, events);
		if (events[STDOUT_FILENO].fd < 0 && events[STDERR_FILENO].fd < 0) {
			let_task_end(l);
			if (watched_fd < 0)
				break;
		}
		poll(events, EVENTS, -1);
		streams_copy(&l->streams, events);
		if (events[EVENT_STAND_IN].revents) {
			streams_drain(&l->streams);
			let_task_end(l);
		}
		stopped = stopped || relay_stop_at_limit(l);
		if (!events[EVENT_WATCHED].revents)
			continue;
		watched_fd = watched_fd == owner_fd ? supervisor_fd : -1;
		if (watched_fd < 0 && process_is_alive(l->task.pidfd)) {
			task_stop(l->container, &l->task, ENDED_ERROR, SUPERVISOR_KILLED);
			was_abandoned = true;
		}
	}
	if (was_abandoned)
		supervisor_conclude(l->container, &l->task);
}

int relay_start(struct launch *l, int supervisor_fd, int owner_fd, struct error *err)
{
	bool copies = l->streams.ours[STDOUT_FILENO] >= 0;
	scoped_fd int stdout_fd = copies ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3) : -1;
	scoped_fd int stderr_fd = copies ? fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3) : -1;
	const int keep[] = { supervisor_fd,
			     owner_fd,
			     stdout_fd,
			     stderr_fd,
			     l->streams.relay_end,
			     l->streams.ours[STDOUT_FILENO],
			     l->streams.ours[STDERR_FILENO] };
	scoped_fd int pidfd = -1;
	pid_t pid = copies && (stdout_fd < 0 || stderr_fd < 0)
			    ? -1
			    : supervisor_fork(l, "maisbx-relay", keep, ARRAY_SIZE(keep), &pidfd);

	if (pid != 0)
		return pid < 0 ? fail_errno(err, "start the output relay") : 0;
	if (copies && (dup2(stdout_fd, STDOUT_FILENO) < 0 || dup2(stderr_fd, STDERR_FILENO) < 0))
		_exit(1);
	release_fd(&stdout_fd);
	release_fd(&stderr_fd);
	if (l->streams.needs_zombie && make_zombie(l->task.pidfd) < 0)
		_exit(1);
	/* Now the supervisor may start, and after it the task. */
	write_all(supervisor_fd, "", 1);
	relay_set_filters(l);
	copy_and_watch(l, owner_fd, supervisor_fd);
	_exit(0);
}
