#include "container/supervisor.h"

#include <poll.h>
#include <signal.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/syscalls.h"
#include "container/delete.h"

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

static bool outlasts(const struct task *task, uint64_t limit_ms)
{
	return !wait_readable(task->pidfd, limit_ms ? task->started_ms + limit_ms : NO_DEADLINE);
}

static void enforce_deadline(struct container *c, const struct task *task)
{
	const struct limits *limits = &c->level.limits;

	if (!outlasts(task, limits->timeout_ms))
		return;
	bool is_session = !task->is_exec && file_exists(c->dir_fd, SESSION_FILE);

	if (is_session && !outlasts(task, limits->lifetime_ms))
		return;
	task_stop(c, task, ENDED_TIMEOUT,
		  arena_format(
			  c->arena, "stopped at the %s of %s", is_session ? "lifetime" : "timeout",
			  format_duration(c->arena, is_session ? limits->lifetime_ms : limits->timeout_ms)));
	wait_readable(task->pidfd, NO_DEADLINE);
}

static void supervise(struct container *c, struct task *task, bool detached, int owner_fd)
{
	await_start(c, task);
	task->started_ms = now_ms();
	enforce_deadline(c, task);
	struct exit_status exit = process_learn_status(task->id, task->pidfd);

	/* An owner that lives dismisses us instead. */
	if (!detached)
		wait_readable(owner_fd, NO_DEADLINE);
	task_conclude(c, task, exit);
}

int supervisor_start(struct container *c, struct task *task, bool detached, struct error *err)
{
	if (!detached && !c->level.limits.timeout_ms)
		return 0;

	/* Opened anew, since a copy of ours would share the container's lock. */
	scoped_fd int dir_fd = open_directory(c->dir_fd, ".");
	scoped_fd int owner_fd = sys_pidfd_open(getpid());
	const int keep[] = { dir_fd, owner_fd, c->pidfd, c->audit.dir_fd, task->pidfd, task->pending_fd };
	pid_t pid = dir_fd < 0 || owner_fd < 0
			    ? -1
			    : fork_aside("maisbx-watch", keep, ARRAY_SIZE(keep), &task->supervisor_fd);

	if (pid == 0) {
		c->dir_fd = dir_fd;
		supervise(c, task, detached, owner_fd);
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
