#include "container/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/syscalls.h"
#include "container/delete.h"
#include "container/relay.h"
#include "container/status.h"

#define SESSION_FILE "session"

int supervisor_note_session(const struct container *c, struct error *err)
{
	if (create_file(c->dir_fd, SESSION_FILE, 0600, "", 0) < 0 && errno != EEXIST)
		return fail_errno(err, "mark the container as a session");
	return 0;
}

static void await_start(const struct container *c, const struct task *task)
{
	/* The writing side of a FIFO reports an error once the reader, which is init, has let go. */
	scoped_fd int fd = task->is_exec ? -1 : container_open_start_fifo(c);
	struct pollfd events[] = { { .fd = fd }, { .fd = task->pidfd, .events = POLLIN } };

	if (fd >= 0)
		TEMP_FAILURE_RETRY(poll(events, ARRAY_SIZE(events), -1));
}

/* `relay_fd` becomes readable only if the relay is killed. */
static bool outlasts(struct container *c, const struct task *task, int relay_fd, uint64_t limit_ms)
{
	uint64_t deadline = limit_ms && !c->state.is_pause ? task->started_ms + limit_ms : NO_DEADLINE;
	struct pollfd events[] = { { .fd = task->pidfd, .events = POLLIN },
				   { .fd = relay_fd, .events = POLLIN } };

	while (poll(events, ARRAY_SIZE(events), poll_timeout(deadline)) <= 0)
		if (now_ms() >= deadline)
			return true;
	if (!events[0].revents)
		task_stop(c, task, ENDED_ERROR, SUPERVISOR_KILLED);
	return false;
}

static void enforce_deadline(struct container *c, const struct task *task, int relay_fd)
{
	const struct limits *limits = &c->level.limits;
	/* Whether it will become a session is not known yet, so a lifetime shorter than the timeout always
	 * counts. */
	bool has_lifetime = !task->is_exec && !c->is_disposable,
	     by_lifetime = has_lifetime && limits->lifetime_ms < limits->timeout_ms;

	if (!outlasts(c, task, relay_fd, by_lifetime ? limits->lifetime_ms : limits->timeout_ms))
		return;
	by_lifetime |= has_lifetime && file_exists(c->dir_fd, SESSION_FILE);
	if (by_lifetime && !outlasts(c, task, relay_fd, limits->lifetime_ms))
		return;
	task_stop(c, task, ENDED_TIMEOUT,
		  arena_format(
			  c->arena, "stopped at the %s of %s", by_lifetime ? "lifetime" : "timeout",
			  format_duration(c->arena, by_lifetime ? limits->lifetime_ms : limits->timeout_ms)));
}

/* `owner_fd` is -1 unless an owner waits for the task. One that lives dismisses us instead. */
static void conclude(struct container *c, struct task *task, int owner_fd)
{
	wait_readable(task->pidfd, NO_DEADLINE);
	struct exit_status exit = process_learn_status(task->id, task->pidfd);

	if (owner_fd >= 0) {
		/* The owner may be suspended. */
		task_end_pod_strays(c, task);
		wait_readable(owner_fd, NO_DEADLINE);
	}
	task_conclude(c, task, exit);
}

void supervisor_conclude(struct container *c, struct task *task)
{
	conclude(c, task, -1);
}

pid_t supervisor_fork(struct launch *l, const char *name, const int *keep, size_t count, int *pidfd)
{
	struct container *c = l->container;
	/* Opened anew, since a copy of ours would share the container's lock. */
	scoped_fd int dir_fd = open_directory(c->dir_fd, ".");
	const int needed[] = { dir_fd,	      c->pidfd,		  c->audit.dir_fd,
			       l->task.pidfd, l->task.pending_fd, l->task.lifeline_fd };
	struct fds all = { 0 };

	for_each_row(fd, needed)
		*list_add(c->arena, &all) = *fd;
	for_each(fd, l->task.tmpfs_fds)
		*list_add(c->arena, &all) = *fd;
	for (size_t i = 0; i < count; i++)
		*list_add(c->arena, &all) = keep[i];
	pid_t pid = dir_fd < 0 ? -1 : fork_aside(name, all.items, all.count, pidfd);

	if (pid == 0) {
		c->dir_fd = take_fd(&dir_fd);
		c->is_attended = false;
	}
	return pid;
}

/* Leaves a socket that ends when the relay does. */
static int start_relay(struct launch *l, int owner_fd, int *relay_fd, struct error *err)
{
	int far_end;
	char ready;

	if (make_socket_pair(SOCK_STREAM, relay_fd, &far_end) < 0)
		return fail_errno(err, "make a socket for the supervisor");
	int started = relay_start(l, far_end, owner_fd, err);

	close(far_end);
	if (started == 0 && TEMP_FAILURE_RETRY(read(*relay_fd, &ready, 1)) != 1)
		return fail(err, "the output relay ended as it started");
	return started;
}

int supervisor_attach(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	struct task *task = &l->task;
	bool detached = l->options->detach;

	if (!detached && !c->level.limits.timeout_ms)
		return 0;

	scoped_fd int owner_fd = sys_pidfd_open(getpid());
	scoped_fd int relay_fd = -1;

	if (owner_fd < 0)
		return fail_errno(err, "start the supervisor");
	if (detached && is_sandbox(&c->level) && !c->state.is_pause &&
	    start_relay(l, owner_fd, &relay_fd, err) < 0)
		return -1;
	pid_t pid = supervisor_fork(l, "maisbx-watch", (const int[]){ owner_fd, relay_fd }, 2,
				    &task->supervisor_fd);

	if (pid == 0) {
		await_start(c, task);
		task->started_ms = now_ms();
		enforce_deadline(c, task, relay_fd);
		conclude(c, task, detached ? -1 : owner_fd);
		_exit(0);
	}
	return pid < 0 ? fail_errno(err, "start the supervisor") : 0;
}

int janitor_start(struct container *c, int *pidfd, struct error *err)
{
	scoped_fd int owner_fd = sys_pidfd_open(getpid());
	pid_t pid = owner_fd < 0 ? -1 : fork_aside("maisbx-janitor", &owner_fd, 1, pidfd);

	if (pid == 0) {
		wait_readable(owner_fd, NO_DEADLINE);
		_exit(container_delete(c, c->state.id, true, err) < 0);
	}
	return pid < 0 ? fail_errno(err, "start the janitor") : 0;
}

void supervisor_dismiss(int *pidfd)
{
	if (*pidfd < 0)
		return;
	sys_pidfd_send_signal(*pidfd, SIGKILL);
	process_reap(*pidfd);
	release_fd(pidfd);
}
