#include "task/watcher.h"

#include "base/aside.h"
#include "base/clock.h"
#include "base/file.h"
#include "container/status.h"
#include "task/outcome.h"

pid_t watcher_fork(struct container *c, const struct task *task, const char *name, const int *keep,
		   size_t count, int *pidfd)
{
	scoped_fd int dir_fd = open_directory(c->dir_fd, ".");
	const int needed[] = { dir_fd,		 c->pidfd,	    c->audit.dir_fd, task->pidfd,
			       task->pending_fd, task->lifeline_fd, task->ledger_fd };
	struct fds all = { 0 };

	for_each_row(fd, needed)
		*list_add(c->arena, &all) = *fd;
	for_each(fd, task->tmpfs_fds)
		*list_add(c->arena, &all) = *fd;
	for (size_t i = 0; i < count; i++)
		*list_add(c->arena, &all) = keep[i];
	pid_t pid = dir_fd < 0 ? -1 : fork_aside(name, all.items, all.count, pidfd);

	if (pid == 0)
		container_take_over(c, take_fd(&dir_fd));
	return pid;
}

void watcher_await_start(const struct container *c, const struct task *task)
{
	/* The writing side of a FIFO reports an error once the reader, which is init, has let go. */
	scoped_fd int fd = task->is_exec ? -1 : container_open_start_fifo(c);

	if (fd >= 0)
		wait_for_either(fd, task->pidfd, NO_DEADLINE);
}

void watcher_conclude(struct container *c, struct task *task, int owner_fd)
{
	wait_readable(task->pidfd, NO_DEADLINE);
	struct exit_status exit = process_learn_status(task->id, task->pidfd);

	/* An owner that lives dismisses us instead, but it may be suspended. */
	if (owner_fd >= 0) {
		task_end_pod_strays(c, task);
		wait_readable(owner_fd, NO_DEADLINE);
	}
	task_conclude(c, task, exit, false);
}
