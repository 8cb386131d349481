#include "container/supervisor.h"

#include <signal.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/syscalls.h"
#include "container/delete.h"
#include "container/relay.h"
#include "container/status.h"

void supervisor_await_start(const struct container *c, const struct task *task)
{
	/* The writing side of a FIFO reports an error once the reader, which is init, has let go. */
	scoped_fd int fd = task->is_exec ? -1 : container_open_start_fifo(c);

	if (fd >= 0)
		wait_for_either(fd, task->pidfd, NO_DEADLINE);
}

struct deadline {
	const char *key; /* in the policy */
	uint64_t from_ms, length_ms;
};

static uint64_t end_of(struct deadline deadline)
{
	return deadline.length_ms ? deadline.from_ms + deadline.length_ms : NO_DEADLINE;
}

static struct deadline sooner(struct deadline a, struct deadline b)
{
	return end_of(b) < end_of(a) ? b : a;
}

/* As things stand. An exec can yet make the container a session. */
static struct deadline deadline_of(const struct container *c, const struct task *task)
{
	const struct deadline timeout = { "timeout", task->started_ms, c->level.limits.timeout_ms },
			      lifetime = { "lifetime", task->started_ms, c->level.limits.lifetime_ms };

	if (c->state.first == FIRST_IS_IDLE_LOOP)
		return (struct deadline){ 0 };
	if (task->is_exec || dies_with_caller(c))
		return timeout;
	return container_is_session(c) ? lifetime : sooner(timeout, lifetime);
}

/* The relay speaks only to give a prompt its timeout, and hangs up only if it is killed. */
static void enforce_deadline(struct container *c, const struct task *task, int relay_fd)
{
	struct deadline for_prompt = { "timeout" }, deadline;

	while (now_ms() < end_of(deadline = sooner(deadline_of(c, task), for_prompt))) {
		int ready_fd = wait_for_either(task->pidfd, relay_fd, end_of(deadline));

		if (ready_fd == task->pidfd)
			return;
		if (ready_fd < 0) {
			container_reload(c, &(struct error){ 0 });
			continue;
		}
		for_prompt.from_ms = now_ms();
		if (read(relay_fd, &for_prompt.length_ms, sizeof(uint64_t)) != sizeof(uint64_t)) {
			task_stop(c, task, ENDED_ERROR, SUPERVISOR_KILLED);
			return;
		}
	}
	task_stop(c, task, ENDED_TIMEOUT,
		  arena_format(c->arena, "stopped at the %s of %s", deadline.key,
			       format_duration(c->arena, deadline.length_ms)));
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
	task_conclude(c, task, exit, false);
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

	if (pid == 0)
		c->dir_fd = take_fd(&dir_fd);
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

	if (!detached && !is_sandbox(&c->level))
		return 0;

	scoped_fd int owner_fd = sys_pidfd_open(getpid());
	scoped_fd int relay_fd = -1;

	if (owner_fd < 0)
		return fail_errno(err, "start the supervisor");
	if (detached && confines_code(c) && start_relay(l, owner_fd, &relay_fd, err) < 0)
		return -1;
	pid_t pid = supervisor_fork(l, "maisbx-watch", (const int[]){ owner_fd, relay_fd }, 2,
				    &task->supervisor_fd);

	if (pid == 0) {
		/* A slow reader must not hold up a deadline, so the relay does the telling. */
		task->caller_fd = -1;
		supervisor_await_start(c, task);
		task->started_ms = now_ms();
		enforce_deadline(c, task, relay_fd);
		conclude(c, task, detached ? -1 : owner_fd);
		if (relay_fd < 0)
			task_remove_cgroup(task);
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
