#include "container/relay.h"

#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "base/caller.h"
#include "base/file.h"
#include "container/notices.h"
#include "container/prompt.h"
#include "container/supervisor.h"

enum {
	EVENT_STAND_IN = STREAM_EVENTS,
	EVENT_WATCHED,
	EVENT_EXIT,
	EVENT_RESIZE,
	EVENTS
};

int relay_prepare(struct launch *l, struct error *err)
{
	const struct container *c = l->container;

	bool has_pipes = !l->task.process->terminal;

	if (!l->options->detach)
		return has_pipes ? streams_make_pipes(&l->streams, err) : 0;
	if (!l->holds_input && (!has_pipes || c->state.first == FIRST_IS_IDLE_LOOP ||
				(!c->level.redacts && !c->level.limits.output)))
		return 0;
	if (has_pipes && (streams_make_output_pipes(&l->streams, err) < 0 ||
			  (l->holds_input && streams_make_input_pipe(&l->streams, err) < 0)))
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

	l->streams.symptoms = is_sandbox(&c->level) ? &l->task.symptoms : NULL;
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

static void tell_ending(struct launch *l)
{
	task_read_stop_reason(l->container, &l->task);
	notices_add_ending(l->container, &l->task);
	notices_tell(l->container, &l->task);
	release_fd(&l->task.caller_fd);
}

static void let_task_end(struct launch *l)
{
	tell_ending(l);
	release_fd(&l->streams.relay_end);
	if (l->streams.needs_zombie)
		waitpid(-1, NULL, 0);
	l->streams.needs_zombie = false;
}

/* From here on the prompt is a command like any other, and the supervisor gives it the timeout. */
static void admit_input(struct launch *l, int supervisor_fd)
{
	l->holds_input = false;
	supervisor_await_start(l->container, &l->task);
	if (!prompt_judge_input(l)) {
		release_fd(&l->streams.ours[STDIN_FILENO]);
		return;
	}
	write_all(supervisor_fd, &l->container->level.limits.timeout_ms, sizeof(uint64_t));
	notices_tell(l->container, &l->task);
}

/* An owner that gives up dismisses the supervisor, so the supervisor's end counts only after the owner's. */
static void copy_and_watch(struct launch *l, int owner_fd, int supervisor_fd, int resize_fd)
{
	int watched_fd = owner_fd;
	bool copies = l->streams.ours[STDOUT_FILENO] >= 0, stopped = false, was_abandoned = false;

	for (;;) {
		struct pollfd events[EVENTS] = {
			[EVENT_STAND_IN] = { .fd = l->streams.relay_end, .events = POLLIN },
			[EVENT_RESIZE] = { .fd = resize_fd, .events = POLLIN },
			[EVENT_WATCHED] = { .fd = watched_fd, .events = POLLIN },
			[EVENT_EXIT] = { .fd = l->task.caller_fd < 0 ? -1 : l->task.pidfd, .events = POLLIN },
		};

		streams_watch(&l->streams, events);
		if (events[STDOUT_FILENO].fd < 0 && events[STDERR_FILENO].fd < 0) {
			if (copies)
				let_task_end(l);
			if (watched_fd < 0 && l->task.caller_fd < 0)
				break;
		}
		/* What the task left running may hold its pipes, so the last word is when they are quiet. */
		if (poll(events, EVENTS, -1) == 1 && events[EVENT_EXIT].revents)
			tell_ending(l);
		streams_copy(&l->streams, events);
		if (l->holds_input && streams_hold_input(&l->streams))
			admit_input(l, supervisor_fd);
		if (events[EVENT_RESIZE].revents &&
		    read(resize_fd, &(struct signalfd_siginfo){ 0 }, sizeof(struct signalfd_siginfo)) > 0)
			streams_follow_resize(&l->streams);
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
	task_remove_cgroup(&l->task);
}

/* Returns only on failure. `callers` are the standard streams that we had, where we are to copy them. */
static int relay_main(struct launch *l, int *callers, int supervisor_fd, int owner_fd, struct error *err)
{
	int resize_fd = -1;

	for (int stream = 0; stream < 3; stream++) {
		if (callers[stream] >= 0 && dup2(callers[stream], stream) < 0)
			return -1;
		release_fd(&callers[stream]);
	}
	if ((l->prompt_fd >= 0 && prompt_take_terminal(l, &resize_fd, err) < 0) ||
	    (l->streams.needs_zombie && make_zombie(l->task.pidfd) < 0))
		return -1;
	/* Now the supervisor may start, and after it the task. */
	write_all(supervisor_fd, "", 1);
	relay_set_filters(l);
	copy_and_watch(l, owner_fd, supervisor_fd, resize_fd);
	_exit(0);
}

int relay_start(struct launch *l, int supervisor_fd, int owner_fd, struct error *err)
{
	const int *ours = l->streams.ours;
	int callers[3] = { -1, -1, -1 };
	scoped_fd int pidfd = -1;
	pid_t pid = 0;

	for (int stream = 0; stream < 3; stream++)
		if (ours[stream == STDIN_FILENO ? stream : STDOUT_FILENO] >= 0 &&
		    (callers[stream] = fcntl(stream, F_DUPFD_CLOEXEC, 3)) < 0)
			pid = -1;
	const int keep[] = { supervisor_fd,	   owner_fd,	 callers[0],	    callers[1],
			     callers[2],	   ours[0],	 ours[1],	    ours[2],
			     l->streams.relay_end, l->prompt_fd, l->task.caller_fd, l->task.routes_fd };

	if (pid == 0 && (pid = supervisor_fork(l, "maisbx-relay", keep, ARRAY_SIZE(keep), &pidfd)) == 0)
		_exit(relay_main(l, callers, supervisor_fd, owner_fd, err) < 0);
	for_each_row(fd, callers)
		release_fd(fd);
	return pid < 0 ? fail_errno(err, "start the output relay") : 0;
}
