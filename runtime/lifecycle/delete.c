#include "lifecycle/delete.h"

#include <signal.h>

#include "base/clock.h"
#include "base/log.h"
#include "container/config.h"
#include "container/control.h"
#include "container/hooks.h"
#include "container/status.h"
#include "network/egress.h"
#include "root/root.h"
#include "task/outcome.h"

#define PROMPT_DEATH_MS 200
#define PROMPT_CREATION_MS 500
#define DEATH_TIMEOUT_MS (10 * SECOND_MS)

static int end_processes(const struct container *c, uint64_t deadline, struct error *err)
{
	bool is_alive = process_is_alive(c->pidfd);

	/* Usually enough, and much quicker than freezing a v1 cgroup to empty it. */
	if (c->state.owns_pid_namespace && is_alive && container_signal(c, SIGKILL, false, err) == 0 &&
	    wait_readable(c->pidfd, now_ms() + PROMPT_DEATH_MS))
		return 0;
	if (container_signal(c, SIGKILL, true, err) < 0)
		return -1;
	if (is_alive && !wait_readable(c->pidfd, deadline))
		return fail(err, "the container's first process is still running after SIGKILL");
	return 0;
}

int container_destroy(struct container *c, struct error *err)
{
	if (container_lock(c, err) < 0)
		return err->errnum == ENOENT ? container_forget(c, err) : -1;

	uint64_t deadline = now_ms() + DEATH_TIMEOUT_MS;

	if (end_processes(c, deadline, err) < 0 || egress_close(c, err) < 0)
		return -1;
	/* Before the cgroup goes, since an outcome holds its counters. */
	tasks_settle(c);
	if (c->state.scope.unit)
		scope_await_removal(&c->state.scope, &c->state.cgroup);
	if (cgroup_remove(&c->state.cgroup, deadline, err) < 0 || root_detach(c, err) < 0)
		return -1;
	/* A create that was killed early saved no config, and ran no hook. */
	if (config_restore(c, err) < 0)
		log_debug("no poststop hooks: %s", err->text);
	if (container_forget(c, err) < 0)
		return -1;
	return c->spec ? hooks_run(c, HOOK_POSTSTOP, 0, err) : 0;
}

void container_discard(struct container *c)
{
	struct error err;

	if (c->dir_fd >= 0 && container_destroy(c, &err) < 0)
		log_warning("clean up: %s", err.text);
}

static int refuse(const struct container *c, struct error *err)
{
	return fail(err, "cannot delete container %s that is not stopped: %s", c->state.id,
		    word_name(status_words, container_status(c)));
}

/* A `create` holds the lock to its end. One that is slow, as when the log is locked, gives up once init has
 * gone. */
static int cut_short_creation(struct container *c, bool force, struct error *err)
{
	uint64_t deadline = now_ms() + PROMPT_CREATION_MS;

	while (container_status(c) == STATUS_CREATING && pause_before_retry(deadline))
		continue;
	if (container_status(c) == STATUS_CREATING && container_reload(c, err) < 0)
		return -1;
	if (container_status(c) != STATUS_CREATING)
		return 0;
	return force ? container_signal(c, SIGKILL, true, err) : refuse(c, err);
}

int container_delete(struct container *c, const char *id, bool force, struct error *err)
{
	int opened = container_open(c, id, err);

	/* Before the lock, which a `start` that waits for a hook inside the container still holds. */
	if (opened == 0 && force)
		container_signal(c, SIGKILL, false, err);
	if (opened < 0 || cut_short_creation(c, force, err) < 0 || container_lock(c, err) < 0) {
		struct error cause = *err;

		/* A create that was killed at once leaves a directory with no state in it. */
		if (cause.errnum != ENOENT || container_forget(c, err) < 0)
			return -1;
		*err = cause;
		return force ? 0 : -1;
	}
	enum status status = container_status(c);

	if (!force && status != STATUS_STOPPED && status != STATUS_CREATED)
		return refuse(c, err);
	return container_destroy(c, err);
}
