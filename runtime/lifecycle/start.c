#include "lifecycle/start.h"

#include <signal.h>

#include "base/clock.h"
#include "base/file.h"
#include "container/config.h"
#include "container/control.h"
#include "container/events.h"
#include "container/hooks.h"
#include "container/status.h"
#include "linux/channel.h"
#include "network/closed.h"

static const char *const refusals[] = {
	[STATUS_RUNNING] = "cannot start an already running container",
	[STATUS_PAUSED] = "cannot start a container in the paused state",
	[STATUS_STOPPED] = "cannot start a container that has stopped",
};

static int release_init(const struct container *c, struct error *err)
{
	scoped_fd int error_fd = openat(c->dir_fd, ERROR_FIFO, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	scoped_fd int start_fd = container_open_start_fifo(c);
	/* Its hooks have timeouts of their own. */
	uint64_t deadline =
		c->spec->hooks.at[HOOK_START_CONTAINER].count > 0 ? NO_DEADLINE : now_ms() + ENTRY_TIMEOUT_MS;

	if (error_fd < 0 || start_fd < 0 || write_all(start_fd, "", 1) < 0)
		return fail_errno(err, "release the container's first process");
	/* The exec closes init's end, and so does its death. */
	if (wait_for_either(error_fd, c->pidfd, deadline) < 0)
		return fail(err, "the container's first process was held up as it started, as by a SIGSTOP");
	return channel_expect(error_fd, MSG_CLOSED, NULL, NULL, err);
}

int container_start(struct container *c, bool is_detached, struct error *err)
{
	struct error ignored;

	if (container_lock(c, err) < 0 || config_restore(c, err) < 0)
		return -1;
	enum status status = container_status(c);

	if (status != STATUS_CREATED)
		return fail(err, "%s", refusals[status]);
	/* First, or a short program's outcome could come before it. */
	if (is_detached)
		record_event(c, "start", NULL);
	if (closed_network_check(c, err) < 0 || release_init(c, err) < 0) {
		container_signal(c, SIGKILL, false, &ignored);
		return -1;
	}
	/* A hook may itself call maisbx. */
	container_unlock(c);
	return 0;
}

int container_announce_start(const struct container *c, struct error *err)
{
	return hooks_run(c, HOOK_POSTSTART, (pid_t)c->state.init.pid, err);
}
