#include "lifecycle/janitor.h"

#include "base/aside.h"
#include "base/clock.h"
#include "base/syscalls.h"
#include "lifecycle/delete.h"
#include "task/helpers.h"

int janitor_start(struct launch *l, struct error *err)
{
	struct container *c = l->container;

	if (!helpers_for(c, &l->task).janitor)
		return 0;
	scoped_fd int owner_fd = sys_pidfd_open(getpid());
	pid_t pid = owner_fd < 0 ? -1 : fork_aside("maisbx-janitor", &owner_fd, 1, &l->janitor_fd);

	if (pid == 0) {
		wait_readable(owner_fd, NO_DEADLINE);
		_exit(container_delete(c, c->state.id, true, err) < 0);
	}
	return pid < 0 ? fail_errno(err, "start the janitor") : 0;
}
