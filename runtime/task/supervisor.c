#include "task/supervisor.h"

#include "base/clock.h"
#include "base/syscalls.h"
#include "task/deadline.h"
#include "task/helpers.h"
#include "task/relay.h"
#include "task/watcher.h"

static _Noreturn void supervisor_main(struct container *c, struct task *task, int owner_fd, int relay_fd)
{
	/* A slow reader must not hold up a deadline, so the relay does the telling. */
	task->caller_fd = -1;
	watcher_await_start(c, task);
	task->started_ms = now_ms();
	enforce_deadline(c, task, relay_fd, is_session_command(c, task) ? owner_fd : -1);
	watcher_conclude(c, task, task->is_detached ? -1 : owner_fd);
	if (relay_fd < 0)
		task_remove_cgroup(task);
	_exit(0);
}

int supervisor_attach(struct container *c, struct task *task, struct error *err)
{
	struct helpers helpers = helpers_for(c, task);

	if (!helpers.supervisor)
		return 0;
	scoped_fd int owner_fd = sys_pidfd_open(getpid());
	scoped_fd int relay_fd = -1;

	if (owner_fd < 0)
		return fail_errno(err, "start the supervisor");
	if (helpers.relay && (relay_fd = relay_start(c, task, owner_fd, err)) < 0)
		return -1;
	pid_t pid = watcher_fork(c, task, "maisbx-watch", (const int[]){ owner_fd, relay_fd }, 2,
				 &task->supervisor_fd);

	if (pid == 0)
		supervisor_main(c, task, owner_fd, relay_fd);
	return pid < 0 ? fail_errno(err, "start the supervisor") : 0;
}
