#include "lifecycle/exec.h"

#include "base/clock.h"
#include "container/config.h"
#include "container/status.h"
#include "inside/join.h"
#include "launch/placement.h"
#include "launch/requests.h"
#include "launch/spawn.h"
#include "lifecycle/demote.h"
#include "network/closed.h"
#include "network/egress.h"
#include "policy/tighten.h"
#include "task/decision.h"
#include "task/outcome.h"
#include "task/output.h"
#include "task/restriction.h"
#include "task/scan_hook.h"

static void inherit(struct process *process, const struct process *first)
{
	if (!process->capabilities)
		process->capabilities = first->capabilities;
	if (process->rlimits.count == 0)
		process->rlimits = first->rlimits;
	if (is_empty(process->apparmor_profile))
		process->apparmor_profile = first->apparmor_profile;
	if (is_empty(process->selinux_label))
		process->selinux_label = first->selinux_label;
	if (!process->user.umask)
		process->user.umask = first->user.umask;
	if (!process->oom_score_adj)
		process->oom_score_adj = first->oom_score_adj;
	if (!process->scheduler)
		process->scheduler = first->scheduler;
	if (!process->io_priority)
		process->io_priority = first->io_priority;
	if (is_empty(process->exec_affinity.initial) && is_empty(process->exec_affinity.final))
		process->exec_affinity = first->exec_affinity;
}

static int check_isolation(const struct container *c, struct error *err)
{
	const char *refusal = isolation_of(c)->exec_refusal;

	return refusal ? fail_as(err, ERROR_REFUSED, "%s", refusal) : 0;
}

static int check_status(const struct container *c, struct error *err)
{
	enum status status = container_status(c);

	if (status != STATUS_CREATED && status != STATUS_RUNNING)
		return fail(err, "cannot exec in a %s container%s", word_name(status_words, status),
			    status == STATUS_PAUSED && has_engine(c) ? " (use --ignore-paused to override)"
								     : "");
	return 0;
}

/* The process could not run any sooner, and frozen half-way it would keep `resume` from the lock. */
static int await_resume(const struct launch *l, struct error *err)
{
	const uint64_t interval_ms = 50;

	while (l->options->ignore_paused && container_status(l->container) == STATUS_PAUSED) {
		if (check_interrupts(err) < 0)
			return -1;
		wait_readable(l->container->pidfd, now_ms() + interval_ms);
	}
	return 0;
}

static int scan(struct launch *l, struct error *err)
{
	const struct container *c = l->container;

	if (!is_sandbox(&c->level))
		return 0;
	/* First, or the container's timeout could end it while we scan. */
	if (container_become_session(l->container, err) < 0)
		return -1;

	scoped_fd int root_fd = container_open_root(c, err);

	if (root_fd < 0)
		return -1;
	task_watch_space(c, &l->task, root_fd);
	(l->task.has_our_input ? scan_hook_on_held_task : scan_hook_on_task)(c, &l->task, root_fd);
	return 0;
}

/* With the lock held, so that the level cannot change under us. */
static int apply_level(struct launch *l, struct error *err)
{
	struct container *c = l->container;

	restrictions_settle(c);
	if (config_restore(c, err) < 0 || config_apply_level(c, err) < 0 ||
	    demote_by_verdict(c, &l->task, err) < 0)
		return -1;
	if (l->options->is_untimed && !l->task.is_restricted)
		c->level.limits.timeout_ms = 0;
	limits_override(&c->level.limits, &l->options->limits);
	return tighten_process(c->arena, l->task.process, &c->level, err);
}

/* Leaves the container locked. */
static int decide(struct launch *l, struct process *process, struct error *err)
{
	struct container *c = l->container;

	l->task.is_exec = true;
	l->task.earlier_refusals = egress_mark_refusals(c);
	inherit(process, c->spec->process);
	/* The scan is slow, so it comes before the lock. */
	// clang-format off
	if (launch_check(l, process, err) < 0 ||
	    check_isolation(c, err) < 0 ||
	    await_resume(l, err) < 0 ||
	    check_status(c, err) < 0 ||
	    task_screen(c, &l->task, err) < 0 ||
	    scan(l, err) < 0 ||
	    container_lock(c, err) < 0 ||
	    check_status(c, err) < 0 ||
	    apply_level(l, err) < 0)
		return -1;
	// clang-format on
	return closed_network_check(c, err);
}

int container_exec(struct launch *l, struct process *process, struct error *err)
{
	struct container *c = l->container;

	// clang-format off
	if (decide(l, process, err) < 0 ||
	    egress_add_variables(c, process, err) < 0 ||
	    placement_for_exec(l, err) < 0 ||
	    launch_spawn(l, 0, exec_main, err) < 0 ||
	    task_admit(c, &l->task, err) < 0 ||
	    launch_await(l, MSG_READY, NULL, err) < 0 ||
	    process_identify((pid_t)l->task.id.pid, &l->task.id, err) < 0 ||
	    restriction_impose(c, &l->task, err) < 0 ||
	    launch_commit(l, err) < 0 ||
	    launch_await(l, MSG_CLOSED, NULL, err) < 0 ||
	    launch_write_pid_file(l, err) < 0) {
		launch_abort(l, err);
		return -1;
	}
	// clang-format on
	container_unlock(c);
	l->task.started_ms = now_ms();
	return l->task.is_detached ? 0 : foreground_attend(&l->foreground, c, &l->task, l->channel, err);
}

int container_admit(struct launch *l, struct process *process, struct error *err)
{
	struct container *c = l->container;
	struct task *task = &l->task;

	task->earlier = cgroup_usage(&c->state.cgroup);
	task->own_earlier = cgroup_usage(&task->own_cgroup);
	if (decide(l, process, err) < 0 || output_prepare(c, task, err) < 0 || task_admit(c, task, err) < 0 ||
	    restriction_impose(c, task, err) < 0) {
		task_conclude_failed(c, task, err);
		return -1;
	}
	container_unlock(c);
	return 0;
}

int container_visit(struct launch *l, struct process *process, struct error *err)
{
	struct container *c = l->container;

	// clang-format off
	if (decide(l, process, err) < 0 ||
	    placement_for_exec(l, err) < 0 ||
	    launch_spawn(l, 0, exec_main, err) < 0 ||
	    launch_await(l, MSG_READY, NULL, err) < 0 ||
	    launch_tell(l, MSG_COMMITTED, 0, err) < 0) {
		launch_abort(l, err);
		return -1;
	}
	// clang-format on
	container_unlock(c);
	return 0;
}

void container_leave(struct launch *l)
{
	/* The end of the channel lets it undo what is half done. */
	release_fd(&l->channel);
	wait_readable(l->task.pidfd, now_ms() + CHILD_DEATH_MS);
	process_dismiss(&l->task.pidfd);
	task_remove_cgroup(&l->task);
}
