#include "container/supervisor.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>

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

/* Engines wait for the end of our output, and other commands for the container's lock. */
static void let_go(struct container *c, const struct task *task, int owner_fd)
{
	int null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);

	setsid();
	prctl(PR_SET_NAME, "maisbx-watch");
	for (int fd = 0; fd < 3; fd++)
		dup2(null_fd, fd);
	/* Our caller's directory may be on a mount that it wants to remove. */
	if (chdir("/") < 0)
		log_warning("the supervisor keeps its working directory busy");
	log_close();
	c->dir_fd = open_directory(c->dir_fd, ".");
	c->locked = false;

	const int keep[] = { c->root_fd,  c->dir_fd,	    c->pidfd, c->audit.dir_fd,
			     task->pidfd, task->pending_fd, owner_fd };

	close_fds_except(3, keep, ARRAY_SIZE(keep));
}

static void await_start(const struct container *c, const struct task *task)
{
	/* The writing side of a FIFO reports an error once the reader, which is init, has let go. */
	scoped_fd int fd =
		task->is_exec ? -1 : openat(c->dir_fd, START_FIFO, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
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
	struct error err;

	let_go(c, task, owner_fd);
	await_start(c, task);
	task->started_ms = now_ms();
	enforce_deadline(c, task);
	struct exit_status exit = process_learn_status(task->id, task->pidfd);

	/* An owner that lives dismisses us instead. */
	if (!detached)
		wait_readable(owner_fd, NO_DEADLINE);
	task_conclude(c, task, exit);
	if (c->is_disposable)
		container_destroy(c, &err);
}

int supervisor_start(struct container *c, struct task *task, bool detached, struct error *err)
{
	if (!detached && !c->level.limits.timeout_ms)
		return 0;

	scoped_fd int owner_fd = sys_pidfd_open(getpid());
	pid_t pid = owner_fd < 0 ? -1 : fork();

	if (pid == 0) {
		sigset_t all;

		/* It ends with the task. A signal meant for our caller's processes must not lift the
		 * deadline. */
		sigfillset(&all);
		sigprocmask(SIG_SETMASK, &all, NULL);
		supervise(c, task, detached, owner_fd);
		_exit(0);
	}
	if (pid < 0 || (task->supervisor_fd = sys_pidfd_open(pid)) < 0)
		return fail_errno(err, "start the supervisor");
	return 0;
}

void supervisor_dismiss(struct task *task)
{
	if (task->supervisor_fd < 0)
		return;
	sys_pidfd_send_signal(task->supervisor_fd, SIGKILL);
	process_reap(task->supervisor_fd);
	release_fd(&task->supervisor_fd);
}
