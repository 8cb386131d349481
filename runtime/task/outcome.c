#include "task/outcome.h"

#include <sys/file.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/log.h"
#include "container/control.h"
#include "container/events.h"
#include "network/egress.h"
#include "task/ledger.h"
#include "task/notices.h"
#include "task/records.h"
#include "task/restriction.h"

/* A file with this prefix stands for an outcome that is owed. It holds any reason for stopping it. */
#define PENDING "pending-"
#define SETTLE_TIMEOUT_MS (5 * SECOND_MS)

static const char *pending_name(const struct container *c, const struct task *task)
{
	return arena_format(c->arena, PENDING "%s", task->run);
}

int task_record_admission(struct container *c, struct task *task, struct error *err)
{
	const char *name = pending_name(c, task);
	scoped_fd int fd = openat(c->dir_fd, name, O_RDWR | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);

	if (fd < 0 || flock(fd, LOCK_EX) < 0)
		return fail_errno(err, "create %s in the container's state", name);
	bool is_in_log = !is_recorded(c) || record_decision(c, task, NULL, err) == 0;
	bool may_run = is_in_log || !record_is_required(c);

	if (may_run || task->is_in_log)
		task->pending_fd = take_fd(&fd);
	else
		unlinkat(c->dir_fd, name, 0);
	if (!may_run)
		return fail_while(err, "trust level %s runs nothing unrecorded", c->level.name);
	if (!is_in_log)
		log_warning("running unrecorded: %s", err->text);
	return 0;
}

/* An exec's process can end ahead of the rest, even while it is being stopped. */
static void end_own_cgroup(const struct task *task)
{
	struct error ignored;

	if (task->own_cgroup.dirs.count > 0 && !task->borrows_process &&
	    cgroup_signal(&task->own_cgroup, SIGKILL, &ignored) == 0)
		cgroup_remove(&task->own_cgroup, now_ms() + SETTLE_TIMEOUT_MS, &ignored);
}

static const char *memory_message(const struct container *c, const struct task *task)
{
	int64_t limit = limits_of_task(c, task).memory.limit;

	if (limit <= 0)
		return "stopped for lack of memory";
	return arena_format(c->arena, "stopped at the memory limit of %s",
			    format_size(c->arena, (uint64_t)limit));
}

static void explain_exit(const struct container *c, struct task *task)
{
	struct outcome *outcome = &task->outcome;
	/* A shell whose command was killed exits with that status itself. */
	bool was_killed = shell_status(outcome->exit) == 128 + SIGKILL;

	if (outcome->usage.oom_kills > 0 &&
	    (was_killed || (isolation_of(c)->fails_at_oom && outcome->exit.code != 0)) &&
	    !file_exists(c->dir_fd, KILLED_FILE)) {
		outcome->ending = ENDED_MEMORY;
		outcome->message = memory_message(c, task);
	} else if (outcome->exit.signal > 0) {
		outcome->ending = ENDED_SIGNAL;
	} else if (outcome->exit.code >= 0) {
		outcome->ending = outcome->exit.code == 0 ? ENDED_OK : ENDED_FAILED;
	}
}

/* The outcome names a limit that ended the task. One that did not gets a record of its own. */
static void note_limits(struct container *c, struct task *task)
{
	const struct outcome *outcome = &task->outcome;
	const struct {
		const char *name;
		bool was_hit, ended_it;
	} limits[] = {
		{ "timeout", false, outcome->ending == ENDED_TIMEOUT },
		{ "memory", outcome->usage.oom_kills > 0, outcome->ending == ENDED_MEMORY },
		{ "pids", outcome->usage.refused_forks > 0, false },
		{ "file_size", task_ran_out_of_space(task), false },
		{ "output", false, outcome->ending == ENDED_OUTPUT },
	};

	for_each_row(limit, limits) {
		if (limit->was_hit || limit->ended_it)
			*list_add(c->arena, &task->denied) = arena_format(c->arena, "limit:%s", limit->name);
		if (!limit->was_hit || limit->ended_it || !is_recorded(c))
			continue;
		struct json *details = json_new(c->arena, JSON_OBJECT);

		json_add_string(details, "run", task->run);
		json_add_string(details, "limit", limit->name);
		record_event(c, "limit", details);
	}
}

static void note_unrecorded(struct container *c, struct task *task, const struct error *cause)
{
	task->unrecorded = arena_format(c->arena, "the outcome was not recorded: %s", cause->text);
	log_warning("%s", task->unrecorded);
}

void task_await_receipt(struct container *c, struct task *task)
{
	struct error err;

	if (unsynced_finish(&task->unsynced, &task->receipt, &err) < 0)
		note_unrecorded(c, task, &err);
}

static void pay(struct container *c, struct task *task, bool syncs_meanwhile)
{
	const char *name = pending_name(c, task);
	struct error err;

	if (task->pending_fd < 0 || !file_exists(c->dir_fd, name))
		return;
	if (is_recorded(c) && record_outcome(c, task, &err) < 0)
		note_unrecorded(c, task, &err);
	if (syncs_meanwhile)
		unsynced_start(&task->unsynced);
	else
		task_await_receipt(c, task);
	unlinkat(c->dir_fd, name, 0);
	/* A supervisor shares the lock, so closing would not release it. */
	flock(task->pending_fd, LOCK_UN);
	release_fd(&task->pending_fd);
}

void task_conclude(struct container *c, struct task *task, struct exit_status exit, bool syncs_meanwhile)
{
	task->outcome.exit = exit;
	if (task->started_ms)
		task->outcome.wall_ms = (int64_t)(now_ms() - task->started_ms);
	task_end_pod_strays(c, task);
	task->outcome.usage = task_usage(c, task);
	if (!task->is_exec)
		egress_close(c, &(struct error){ 0 });
	egress_list_refusals(c, task->earlier_refusals, &task->denied, &task->network_troubles);
	ledger_collect(c, task);
	if (task_read_stop_reason(c, task))
		end_own_cgroup(task);
	else
		explain_exit(c, task);
	if (is_sandbox(&c->level))
		note_limits(c, task);
	notices_add_ending(c, task);
	restriction_lift(c, task);
	pay(c, task, syncs_meanwhile);
}

void task_conclude_failed(struct container *c, struct task *task, const struct error *cause)
{
	struct error err;

	task->outcome.ending = cause->kind == ERROR_REFUSED ? ENDED_BLOCKED : ENDED_ERROR;
	task->outcome.message = arena_format(c->arena, "%s", cause->text);
	end_own_cgroup(task);
	ledger_collect(c, task);
	restriction_lift(c, task);
	if (task->pending_fd >= 0)
		pay(c, task, false);
	else if ((cause->kind == ERROR_REFUSED || task->scanned) && is_recorded(c) &&
		 record_decision(c, task, cause->text, &err) < 0)
		log_warning("the refusal was not recorded: %s", err.text);
}

void tasks_settle(struct container *c)
{
	uint64_t deadline = now_ms() + SETTLE_TIMEOUT_MS;
	struct strings names = { 0 };

	list_directory(c->arena, c->dir_fd, DT_UNKNOWN, &names);
	for_each(name, names) {
		if (!after_prefix(*name, PENDING))
			continue;
		scoped_task struct task task = task_new(c->arena);

		task.run = after_prefix(*name, PENDING);
		task.pending_fd = openat(c->dir_fd, *name, O_RDONLY | O_CLOEXEC);
		lock_file(task.pending_fd, LOCK_EX, deadline);
		if (!task_read_stop_reason(c, &task))
			task.outcome.message = "the maisbx process that watched it was killed";
		pay(c, &task, false);
	}
}

void tasks_note_stop(const struct container *c, enum ending ending, const char *reason)
{
	struct strings names = { 0 };

	list_directory(c->arena, c->dir_fd, DT_UNKNOWN, &names);
	for_each(name, names) {
		scoped_fd int fd = after_prefix(*name, PENDING)
					   ? openat(c->dir_fd, *name, O_WRONLY | O_APPEND | O_CLOEXEC)
					   : -1;

		if (fd >= 0)
			task_note_stop(c, &(struct task){ .pending_fd = fd }, ending, reason);
	}
}
