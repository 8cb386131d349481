#include "container/control.h"

#include <inttypes.h>
#include <signal.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "container/config.h"
#include "container/events.h"
#include "container/status.h"
#include "policy/tighten.h"

#define NOT_RUNNING "container not running"

int container_require_cgroup(const struct container *c, struct error *err)
{
	return c->state.cgroup.dirs.count > 0 ? 0 : fail(err, "the container has no cgroup of its own");
}

int container_signal(const struct container *c, int signal, bool all, struct error *err)
{
	const struct state *state = &c->state;
	bool is_alive = process_is_alive(c->pidfd);

	/* A pid namespace ends with its init, and the empty cgroup may be another container's by now. */
	if (state->owns_pid_namespace && state->init.pid != 0 && !is_alive)
		return all ? 0 : fail(err, NOT_RUNNING);
	if (signal == SIGKILL && is_alive)
		create_file(c->dir_fd, KILLED_FILE, 0600, "", 0);
	/* Without a pid namespace, others may have outlived init. */
	if (signal == SIGKILL && state->cgroup.dirs.count > 0 &&
	    (!state->owns_pid_namespace || cgroup_is_frozen(&state->cgroup)))
		all = true;
	if (all && state->cgroup.dirs.count > 0)
		return cgroup_signal(&state->cgroup, signal, err);
	if (!is_alive)
		return all ? 0 : fail(err, NOT_RUNNING);
	if (sys_pidfd_send_signal(c->pidfd, signal) < 0)
		return errno == ESRCH ? fail(err, NOT_RUNNING) : fail_errno(err, "signal the container");
	return 0;
}

static int set_frozen(struct container *c, bool frozen, struct error *err)
{
	if (cgroup_freeze(&c->state.cgroup, frozen, err) < 0)
		return -1;
	record_event(c, frozen ? "pause" : "resume", NULL);
	return 0;
}

int container_pause(struct container *c, struct error *err)
{
	if (container_lock(c, err) < 0)
		return -1;
	enum status status = container_status(c);

	if (status != STATUS_RUNNING && status != STATUS_CREATED)
		return fail(err, NOT_RUNNING ": it is %s", word_name(status_words, status));
	return container_require_cgroup(c, err) < 0 ? -1 : set_frozen(c, true, err);
}

int container_resume(struct container *c, struct error *err)
{
	if (container_lock(c, err) < 0)
		return -1;
	/* Engines also resume a container that died while it was paused. */
	if (!cgroup_is_frozen(&c->state.cgroup))
		return fail(err, "container not paused");
	return set_frozen(c, false, err);
}

int container_set_limits(const struct container *c, const struct resources *resources, bool undo,
			 struct error *err)
{
	const struct state *state = &c->state;

	if (cgroup_set_resources(&state->cgroup, resources, undo, err) < 0)
		return -1;
	if (is_sandbox(&c->level) && state->init.pid != 0)
		cgroup_share_limits(&state->cgroup);
	if (!state->scope.unit)
		return 0;
	if (scope_keep_limits(container_helper(c, SYSTEMD_HELPER_IN_TREE), &state->scope, &state->cgroup,
			      err) < 0)
		return -1;
	/* Again, as systemd has just written its rounded values. */
	return cgroup_set_resources(&state->cgroup, resources, false, err);
}

int container_plan_tighter_limits(const struct container *c, const struct cgroup *cgroup,
				  struct resources *limits, struct error *err)
{
	int64_t held = cgroup_memory_held(cgroup);

	*limits = cgroup_limits(c->arena, &c->state.cgroup);
	if (tighten_update(c->arena, limits, &c->level, err) < 0)
		return -1;
	/* cgroup v2 would take the limit, and kill to meet it. */
	if (held > limits->memory.limit)
		return fail_as(err, ERROR_REFUSED,
			       "it holds %" PRIu64
			       " MiB of memory, and that level allows %s: free some, or change the code",
			       (uint64_t)held / MIB, format_size(c->arena, (uint64_t)limits->memory.limit));
	return 0;
}

/* A level judges a quota by its period, so it needs both. */
static void complete_quota(const struct container *c, struct cpu_limits *cpu)
{
	if (!is_sandbox(&c->level) || (!cpu->quota && !cpu->period))
		return;
	struct cpu_limits now = cgroup_limits(c->arena, &c->state.cgroup).cpu;

	cpu->quota = cpu->quota ? cpu->quota : now.quota;
	cpu->period = cpu->period ? cpu->period : now.period;
}

int container_update(struct container *c, struct resources *resources, struct error *err)
{
	if (container_lock(c, err) < 0)
		return -1;
	if (container_status(c) == STATUS_STOPPED)
		return fail(err, NOT_RUNNING);
	if (container_require_cgroup(c, err) < 0 || config_restore(c, err) < 0)
		return -1;
	complete_quota(c, &resources->cpu);
	return tighten_update(c->arena, resources, &c->level, err) < 0
		       ? -1
		       : container_set_limits(c, resources, true, err);
}

int container_list_pids(const struct container *c, struct pids *pids, struct error *err)
{
	return container_require_cgroup(c, err) < 0 ? -1 : cgroup_list(c->arena, &c->state.cgroup, pids, err);
}
