#include "container/exec.h"

#include <sched.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "container/config.h"
#include "container/control.h"
#include "container/egress.h"
#include "container/enter.h"
#include "container/foreground.h"
#include "container/host_mounts.h"
#include "container/owners.h"
#include "container/placement.h"
#include "container/scan_hook.h"
#include "container/scratch_files.h"
#include "container/start.h"
#include "container/status.h"
#include "container/supervisor.h"
#include "linux/credentials.h"
#include "linux/devices.h"
#include "linux/procfs.h"
#include "linux/userns.h"
#include "policy/tighten.h"

static int open_root(const struct container *c, struct error *err)
{
	int fd = open(arena_format(c->arena, "/proc/%u/root", c->state.init.pid), O_PATH | O_CLOEXEC);

	return fd < 0 ? fail_errno(err, "open the container's root") : fd;
}

static int join_namespaces(const struct container *c, struct error *err)
{
	bool shares_mounts = host_mounts_are_shared(c);
	scoped_fd int root_fd = shares_mounts ? open_root(c, err) : -1;

	if (shares_mounts && root_fd < 0)
		return -1;
	if (setns(c->pidfd, (int)c->state.namespaces) < 0)
		return fail_errno(err, "join the container's namespaces");
	return shares_mounts ? host_mounts_enter(root_fd, err) : 0;
}

/* Before the sibling is born: a process that the container can see must hold nothing of the host's. */
static int join_container(struct launch *l, bool *groups_are_fixed, struct error *err)
{
	const struct container *c = l->container;
	scoped_fd int proc_fd = procfs_open_private(err);

	if (proc_fd < 0 || enter_set_labels(l, proc_fd, err) < 0)
		return -1;
	if (join_namespaces(c, err) < 0)
		return -1;
	*groups_are_fixed = credentials_groups_are_fixed(proc_fd);
	if ((c->state.namespaces & CLONE_NEWUSER) && userns_take_ids(c->spec, err) < 0)
		return -1;
	scoped_fd int root_fd = open_directory(AT_FDCWD, "/");

	if (scratch_give_new_files(c, root_fd, err) < 0 ||
	    owners_borrow_root(c, &l->task.process->user, proc_fd, groups_are_fixed, err) < 0)
		return -1;
	release_fd(&root_fd);
	release_fd(&proc_fd);
	return enter_close_host_fds(l, err);
}

static int start_session(struct launch *l, struct error *err)
{
	scoped_fd int root_fd = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);

	reset_signals();
	if (root_fd < 0)
		return fail_errno(err, "open the container's root");
	if (!l->task.process->terminal && devices_reopen_null_stdio(root_fd, err) < 0)
		return -1;
	return enter_session(l, root_fd, err);
}

static int exec_main(struct launch *l, struct error *err)
{
	bool groups_are_fixed;
	const char *program;

	// clang-format off
	if (enter_begin(l, err) < 0 ||
	    join_container(l, &groups_are_fixed, err) < 0 ||
	    enter_as_sibling(l, 0, err) < 0 ||
	    start_session(l, err) < 0 ||
	    enter_confine(l, groups_are_fixed, &program, err) < 0 ||
	    channel_say(l->channel, MSG_READY, err) < 0 ||
	    channel_expect(l->channel, MSG_COMMITTED, NULL, NULL, err) < 0)
		return -1;
	// clang-format on
	return enter_program(l, program, err);
}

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
			    status == STATUS_PAUSED ? " (use --ignore-paused to override)" : "");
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

	scoped_fd int root_fd = open_root(c, err);

	if (root_fd < 0)
		return -1;
	task_watch_space(c, &l->task, root_fd);
	scan_hook_on_task(c, &l->task, root_fd);
	return 0;
}

/* With the lock held, so that the level cannot change under us. */
static int apply_level(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	bool demote;

	if (config_restore(c, err) < 0 || config_apply_level(c, err) < 0 ||
	    scan_hook_decide(c, &l->task, &demote, err) < 0)
		return -1;
	if (demote && !c->state.demoted && container_demote(c, err) < 0)
		return -1;
	return tighten_process(c->arena, l->task.process, &c->level, err);
}

int container_exec(struct launch *l, struct process *process, struct error *err)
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
	    apply_level(l, err) < 0 ||
	    container_leave_network(c, err) < 0 ||
	    egress_add_variables(c, process, err) < 0 ||
	    placement_for_exec(l, err) < 0 ||
	    launch_spawn(l, 0, exec_main, err) < 0 ||
	    task_admit(c, &l->task, err) < 0 ||
	    launch_await(l, MSG_READY, NULL, err) < 0 ||
	    process_identify((pid_t)l->task.id.pid, &l->task.id, err) < 0 ||
	    launch_commit(l, err) < 0 ||
	    launch_await(l, MSG_CLOSED, NULL, err) < 0 ||
	    launch_write_pid_file(l, err) < 0) {
		launch_abort(l, err);
		return -1;
	}
	// clang-format on
	container_unlock(c);
	l->task.started_ms = now_ms();
	return l->options->detach ? 0 : foreground_attend(l, err);
}
