#include "task/restriction.h"

#include <time.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/syscalls.h"
#include "container/control.h"
#include "linux/process_stat.h"
#include "network/egress.h"
#include "policy/tighten.h"

#define END_TIMEOUT_MS (5 * SECOND_MS)

/* What the file of a restriction holds. */
struct restriction {
	struct process_id process;
	struct cgroup cgroup;
	uint64_t since; /* on the scale of a process's start time */
};

static const struct field fields[] = {
	REQUIRED(restriction, "process", process, &process_id_schema),
	REQUIRED(restriction, "cgroup", cgroup, &cgroup_schema),
	REQUIRED(restriction, "since", since, AS_U64),
	{ 0 },
};

static const struct schema restriction_schema = OBJECT_SCHEMA(struct restriction, fields, NULL);

/* A first process is its container. And a network that the engine gave can be taken away only for good. */
bool restriction_is_possible(const struct container *c, const struct task *task)
{
	return task->is_exec && c->level.no_network && !c->state.demoted && c->state.helpers_version >= 1;
}

/* What the operator chose for this container stays. */
static struct level restricted_level(const struct container *c)
{
	struct level level = c->level;

	policy_demote(c->arena, c->policy, &level);
	limits_override(&level.limits, &c->state.overrides.limits);
	return level;
}

void restriction_narrow_level(struct container *c)
{
	c->level.limits = restricted_level(c).limits;
}

struct resources limits_of_task(const struct container *c, const struct task *task)
{
	struct resources limits = cgroup_limits(c->arena, &c->state.cgroup);
	struct level level = task->is_restricted ? restricted_level(c) : (struct level){ 0 };

	tighten_update(c->arena, &limits, &level, &(struct error){ 0 });
	return limits;
}

bool restriction_applies(const struct container *c, const struct task *task)
{
	return task->is_exec && file_exists(c->dir_fd, task_file_name(c->arena, task, RESTRICTED_PREFIX));
}

static uint64_t ticks_since_boot(void)
{
	uint64_t each_second = (uint64_t)sysconf(_SC_CLK_TCK);
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return (uint64_t)now.tv_sec * each_second + (uint64_t)now.tv_nsec * each_second / 1000000000;
}

int restriction_impose(struct container *c, const struct task *task, struct error *err)
{
	const struct restriction restriction = { task->id, task->own_cgroup, ticks_since_boot() };
	scoped_buffer struct buffer text = { 0 };
	struct resources limits;

	if (!task->is_restricted || restriction_applies(c, task))
		return 0;
	if (container_plan_tighter_limits(c, &task->own_cgroup, &limits, err) < 0)
		return fail_while(err, "restrict the command");
	schema_print(&restriction_schema, &restriction, &text);
	if (create_file(c->dir_fd, task_file_name(c->arena, task, RESTRICTED_PREFIX), 0600, text.data,
			text.length) < 0)
		return fail_errno(err, "note in the container's state that the command is restricted");
	if (cgroup_limit_part(&c->state.cgroup, &task->own_cgroup, &limits, err) == 0 &&
	    egress_review_pause(c, err) == 0)
		return 0;
	cgroup_unlimit_part(&c->state.cgroup, &task->own_cgroup);
	unlinkat(c->dir_fd, task_file_name(c->arena, task, RESTRICTED_PREFIX), 0);
	egress_review_pause(c, &(struct error){ 0 });
	return fail_while(err, "restrict the command");
}

static bool is_running(struct process_id process)
{
	scoped_fd int pidfd = -1;

	return process_open(process, &pidfd, &(struct error){ 0 }) < 0 || process_is_alive(pidfd);
}

/* Returns whether there was none left to kill. */
static bool kill_leftovers(const struct restriction *restriction, bool spares_older)
{
	scoped_arena struct arena arena = { 0 };
	struct pids pids = { 0 };
	bool is_clear = cgroup_list(&arena, &restriction->cgroup, &pids, &(struct error){ 0 }) == 0;

	if (!spares_older && pids.count > 0)
		cgroup_signal(&restriction->cgroup, SIGKILL, &(struct error){ 0 });
	for_each(pid, pids) {
		scoped_fd int pidfd = sys_pidfd_open(*pid);
		struct process_stat stat;

		if (spares_older && read_process_stat((uint32_t)*pid, &stat) == 0) {
			if ((uint32_t)*pid == restriction->process.pid ||
			    stat.start_time < restriction->since)
				continue;
			sys_pidfd_send_signal(pidfd, SIGKILL);
		}
		is_clear = false;
	}
	return is_clear;
}

static bool read_restriction(const struct container *c, const char *name, struct restriction *restriction)
{
	scoped_buffer struct buffer text = { 0 };

	*restriction = (struct restriction){ 0 };
	return read_file(c->dir_fd, name, MIB, &text) == 0 &&
	       schema_parse(c->arena, &restriction_schema, text.data, text.length, restriction,
			    &(struct error){ 0 }) == 0;
}

/* Two may do this at once. If a process will not die, the gate stays paused. */
static void lift(const struct container *c, const char *name, const struct restriction *restriction)
{
	uint64_t deadline = now_ms() + END_TIMEOUT_MS;
	bool lives_on = is_running(restriction->process);

	while (!kill_leftovers(restriction, lives_on)) {
		if (!pause_before_retry(deadline)) {
			log_warning(
				"the network stays closed, as a restricted command's processes have not ended");
			return;
		}
	}
	cgroup_unlimit_part(&c->state.cgroup, &restriction->cgroup);
	unlinkat(c->dir_fd, name, 0);
}

void restriction_lift(const struct container *c, const struct task *task)
{
	const char *name = task_file_name(c->arena, task, RESTRICTED_PREFIX);
	struct restriction restriction;

	if (!task->is_exec || !read_restriction(c, name, &restriction))
		return;
	lift(c, name, &restriction);
	egress_review_pause(c, &(struct error){ 0 });
}

void restrictions_settle(const struct container *c)
{
	struct restriction restriction;
	struct strings names = { 0 };

	if (!is_sandbox(&c->level))
		return;
	list_directory(c->arena, c->dir_fd, DT_REG, &names);
	for_each(name, names)
		if (after_prefix(*name, RESTRICTED_PREFIX) && read_restriction(c, *name, &restriction) &&
		    !is_running(restriction.process))
			lift(c, *name, &restriction);
	/* Even if there was none: a supervisor may have removed one, and not yet told the keeper. */
	egress_review_pause(c, &(struct error){ 0 });
}
