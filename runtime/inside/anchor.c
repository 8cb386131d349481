#include "inside/anchor.h"

#include <sched.h>

#include "base/aside.h"
#include "base/clock.h"
#include "base/syscalls.h"
#include "inside/enter.h"
#include "task/helpers.h"

int anchor_start(struct launch *l, struct error *err)
{
	scoped_fd int end_fd = -1;

	if (!helpers_for(l->container, &l->task).anchor)
		return 0;
	if (make_pipe(&end_fd, &l->task.lifeline_fd) < 0)
		return fail_errno(err, "make a pipe for the anchor");
	namespaces_await(&l->namespaces);
	pid_t pid = process_spawn(CLONE_NEWPID, -1, err);

	if (pid == 0) {
		step_aside("maisbx-anchor", &end_fd, 1);
		wait_readable(end_fd, NO_DEADLINE);
		_exit(0);
	}
	if (pid > 0 && (l->task.anchor_fd = sys_pidfd_open(pid)) < 0)
		return fail_errno(err, "open the anchor");
	return pid < 0 ? -1 : 0;
}

int anchor_enter(struct launch *l, struct error *err)
{
	if (!is_anchored(l))
		return 0;
	if (setns(l->task.anchor_fd, CLONE_NEWPID) < 0)
		return fail_errno(err, "join the anchor's pid namespace");
	return enter_as_sibling(l, 0, err);
}
