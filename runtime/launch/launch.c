#include "launch/launch.h"

#include "base/syscalls.h"

struct launch launch_new(struct container *c, const struct launch_options *options)
{
	struct launch l = {
		.container = c,
		.options = options,
		.task = task_new(c->arena),
		.foreground = NO_FOREGROUND,
		.channel = -1,
		.console_fd = -1,
		.janitor_fd = -1,
		.network_fd = -1,
		.start_fifo = -1,
		.error_fifo = -1,
	};

	l.task.is_detached = options->detach;
	return l;
}

void launch_close_child_fds(struct launch *l)
{
	streams_close_theirs(&l->task.streams);
	namespaces_close(&l->namespaces);
	release_fd(&l->start_fifo);
	release_fd(&l->error_fifo);
}

void launch_close(struct launch *l)
{
	launch_close_child_fds(l);
	process_dismiss(&l->janitor_fd);
	if (!l->task.is_detached) {
		process_dismiss(&l->task.supervisor_fd);
		process_dismiss(&l->task.porter_fd);
	}
	task_close(&l->task);
	release_fd(&l->channel);
	release_fd(&l->console_fd);
	release_fd(&l->network_fd);
	foreground_close(&l->foreground);
}

int launch_follow(struct task *task, pid_t pid, struct error *err)
{
	release_fd(&task->pidfd);
	task->id.pid = (uint32_t)pid;
	task->pidfd = sys_pidfd_open(pid);
	return task->pidfd < 0 ? fail_errno(err, "open process %d", pid) : 0;
}
