#include "task/relay.h"

#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "container/status.h"
#include "task/helpers.h"
#include "task/ledger.h"
#include "task/notices.h"
#include "task/output.h"
#include "task/prompt.h"
#include "task/watcher.h"

enum {
	EVENT_ESCORT = STREAM_EVENTS,
	EVENT_WATCHED,
	EVENT_EXIT,
	EVENT_RESIZE,
	EVENT_START,
	EVENTS
};

struct relay {
	struct container *c;
	struct task *task;
	int owner_fd, supervisor_fd, resize_fd;
	int start_fd;	/* the start FIFO, while there are notices that wait for the start */
	int watched_fd; /* the owner's, then the supervisor's, then -1 */
	bool carries_output, holds_input, has_zombie, was_stopped, was_abandoned;
};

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

static void tell_ending(struct relay *r)
{
	task_read_stop_reason(r->c, r->task);
	ledger_read(r->c->arena, r->task);
	r->task->outcome.exit = process_learn_status(r->task->id, r->task->pidfd);
	notices_add_ending(r->c, r->task);
	notices_tell(r->c, r->task);
	release_fd(&r->task->caller_fd);
}

static void let_task_end(struct relay *r)
{
	tell_ending(r);
	release_fd(&r->task->streams.relay_end);
	if (r->has_zombie)
		waitpid(-1, NULL, 0);
	r->has_zombie = false;
}

/* From here on the prompt is a command like any other, and the supervisor gives it the timeout. */
static void admit_input(struct relay *r)
{
	r->holds_input = false;
	watcher_await_start(r->c, r->task);
	if (!prompt_judge_input(r->c, r->task)) {
		release_fd(&r->task->streams.ours[STDIN_FILENO]);
		return;
	}
	write_all(r->supervisor_fd, &r->c->level.limits.timeout_ms, sizeof(uint64_t));
	notices_tell(r->c, r->task);
}

/* An owner that gives up dismisses the supervisor, so the supervisor's end counts only after the owner's. */
static void watch_next(struct relay *r)
{
	char warning;

	/* It speaks only just before a deadline. */
	if (r->watched_fd == r->supervisor_fd && read(r->supervisor_fd, &warning, 1) == 1) {
		tell_ending(r);
		write_all(r->supervisor_fd, "", 1);
		return;
	}
	r->watched_fd = r->watched_fd == r->owner_fd ? r->supervisor_fd : -1;
	r->was_abandoned = r->watched_fd < 0 && process_is_alive(r->task->pidfd);
	if (r->was_abandoned)
		task_stop(r->c, r->task, ENDED_ERROR, SUPERVISOR_KILLED);
}

static void handle(struct relay *r, const struct pollfd *events)
{
	struct streams *streams = &r->task->streams;
	struct signalfd_siginfo resize;

	if (events[EVENT_START].revents) {
		notices_tell(r->c, r->task);
		release_fd(&r->start_fd);
	}
	streams_copy(streams, events);
	if (r->holds_input && streams_hold_input(streams))
		admit_input(r);
	if (events[EVENT_RESIZE].revents && read(r->resize_fd, &resize, sizeof(resize)) > 0)
		streams_follow_resize(streams);
	if (events[EVENT_ESCORT].revents) {
		streams_drain(streams);
		let_task_end(r);
	}
	r->was_stopped = r->was_stopped || output_stop_at_limit(r->c, r->task);
	if (events[EVENT_WATCHED].revents)
		watch_next(r);
}

static void copy_and_watch(struct relay *r)
{
	struct task *task = r->task;

	for (;;) {
		struct pollfd events[EVENTS];

		streams_watch(&task->streams, events);
		bool is_output_over = events[STDOUT_FILENO].fd < 0 && events[STDERR_FILENO].fd < 0;

		if (is_output_over && (r->has_zombie || task->streams.relay_end >= 0))
			let_task_end(r);
		if (is_output_over && r->watched_fd < 0 && task->caller_fd < 0)
			return;
		events[EVENT_ESCORT] = (struct pollfd){ task->streams.relay_end, POLLIN };
		events[EVENT_WATCHED] = (struct pollfd){ r->watched_fd, POLLIN };
		events[EVENT_EXIT] = (struct pollfd){ task->caller_fd < 0 ? -1 : task->pidfd, POLLIN };
		events[EVENT_RESIZE] = (struct pollfd){ r->resize_fd, POLLIN };
		events[EVENT_START] = (struct pollfd){ r->start_fd, POLLIN };
		/* What the task left running may hold its pipes, so the last word is when they are quiet. */
		if (poll(events, EVENTS, -1) == 1 && events[EVENT_EXIT].revents)
			tell_ending(r);
		handle(r, events);
	}
}

/* `callers` are the standard streams that we had, where we are to carry them. */
static _Noreturn void relay_main(struct relay *r, int *callers)
{
	struct streams *streams = &r->task->streams;
	struct error ignored;

	for (int stream = 0; stream < 3; stream++) {
		if (callers[stream] >= 0 && dup2(callers[stream], stream) < 0)
			_exit(1);
		release_fd(&callers[stream]);
	}
	if (streams->prompt_fd >= 0 && prompt_take_terminal(r->task, &r->resize_fd, &ignored) < 0)
		_exit(1);
	/* By the streams, which were made before any demotion. */
	r->carries_output = streams->ours[STDOUT_FILENO] >= 0;
	r->holds_input = streams->ours[STDIN_FILENO] >= 0;
	r->has_zombie = r->carries_output && helpers_for(r->c, r->task).zombie;
	if (r->has_zombie && make_zombie(r->task->pidfd) < 0)
		_exit(1);
	r->start_fd = r->task->notices.count > 0 ? container_open_start_fifo(r->c) : -1;
	/* Now the supervisor may start, and after it the task. */
	write_all(r->supervisor_fd, "", 1);
	output_set_filters(r->c, r->task);
	copy_and_watch(r);
	if (r->was_abandoned)
		watcher_conclude(r->c, r->task, -1);
	task_remove_cgroup(r->task);
	_exit(0);
}

static pid_t fork_relay(struct relay *r)
{
	const struct task *task = r->task;
	const int *ours = task->streams.ours;
	int callers[3] = { -1, -1, -1 };
	scoped_fd int pidfd = -1;
	bool has_streams = true;

	/* One pipe may carry both stdout and stderr. */
	for (int stream = 0; stream < 3; stream++)
		if (ours[stream == STDIN_FILENO ? stream : STDOUT_FILENO] >= 0)
			has_streams &= (callers[stream] = fcntl(stream, F_DUPFD_CLOEXEC, 3)) >= 0;
	const int keep[] = { r->supervisor_fd,
			     r->owner_fd,
			     callers[0],
			     callers[1],
			     callers[2],
			     ours[0],
			     ours[1],
			     ours[2],
			     task->streams.relay_end,
			     task->streams.prompt_fd,
			     task->caller_fd,
			     task->routes_fd };
	pid_t pid =
		has_streams ? watcher_fork(r->c, task, "maisbx-relay", keep, ARRAY_SIZE(keep), &pidfd) : -1;

	if (pid == 0)
		relay_main(r, callers);
	for_each_row(fd, callers)
		release_fd(fd);
	return pid;
}

int relay_start(struct container *c, struct task *task, int owner_fd, struct error *err)
{
	struct relay r = { c, task, owner_fd, .resize_fd = -1, .watched_fd = owner_fd };
	scoped_fd int fd = -1;
	char ready;

	if (make_socket_pair(SOCK_STREAM, &fd, &r.supervisor_fd) < 0)
		return fail_errno(err, "make a socket for the supervisor");
	pid_t pid = fork_relay(&r);

	release_fd(&r.supervisor_fd);
	if (pid < 0)
		return fail_errno(err, "start the output relay");
	return TEMP_FAILURE_RETRY(read(fd, &ready, 1)) == 1
		       ? take_fd(&fd)
		       : fail(err, "the output relay ended as it started");
}
