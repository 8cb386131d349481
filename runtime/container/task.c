#include "container/task.h"

#include "base/file.h"
#include "base/hex.h"
#include "base/log.h"
#include "container/scratch.h"
#include "policy/commands.h"
#include "policy/tighten.h"

struct task task_new(struct arena *arena)
{
	return (struct task){
		.run = random_hex(arena, 8),
		.caller_fd = -1,
		.routes_fd = -1,
		.pidfd = -1,
		.pending_fd = -1,
		.cwd_fd = -1,
		.supervisor_fd = -1,
		.anchor_fd = -1,
		.lifeline_fd = -1,
		.outcome = { .ending = ENDED_UNKNOWN,
			     .exit = EXIT_UNKNOWN,
			     .wall_ms = -1,
			     .usage = { -1, -1, -1, -1, -1 } },
	};
}

void task_close(struct task *task)
{
	release_fd(&task->pidfd);
	release_fd(&task->pending_fd);
	release_fd(&task->supervisor_fd);
	release_fd(&task->caller_fd);
	release_fd(&task->routes_fd);
	release_fd(&task->anchor_fd);
	release_fd(&task->lifeline_fd);
	for_each(fd, task->tmpfs_fds)
		release_fd(fd);
}

static int check_command(const struct container *c, struct task *task, struct error *err)
{
	if (commands_check(c->arena, task->process->args, &c->level, err) == 0)
		return 0;
	*list_add(c->arena, &task->denied) =
		arena_format(c->arena, "command:%s", task->process->args.items[0]);
	return -1;
}

int task_screen(const struct container *c, struct task *task, struct error *err)
{
	if (c->state.first == FIRST_IS_IDLE_LOOP)
		return task->is_exec ? level_refuses(&c->level, "an exec in a pod's pause container", err)
				     : 0;
	task->secrets = secrets_withhold(c->arena, task->process, &c->level, c->state.salt);
	if (task->is_exec && is_sandbox(&c->level)) {
		/* It can read the first process's environment. */
		struct secrets first = secrets_find(c->arena, c->spec->process->env, &c->level);

		for_each(value, first.values)
			*list_add(c->arena, &task->secrets.values) = *value;
	}
	if (task->secrets.dropped.count > 0)
		log_warning("trust level %s withholds %s: keep_env in the policy passes a variable on",
			    c->level.name, join(c->arena, task->secrets.dropped, ", "));
	return check_command(c, task, err);
}

void task_watch_space(const struct container *c, struct task *task, int root_fd)
{
	for_each(mount, c->spec->mounts) {
		int fd = mount_makes(mount, "tmpfs") && !same(mount->destination, "/dev")
				 ? open_in_root(root_fd, mount->destination, O_PATH)
				 : -1;

		if (fd >= 0)
			*list_add(c->arena, &task->tmpfs_fds) = fd;
		if (same(mount->destination, task->process->cwd))
			task->cwd_fd = fd;
	}
	for_each(place, c->state.scratch) {
		int fd = scratch_open(root_fd, place);

		/* They share one tmpfs. */
		if (fd >= 0) {
			*list_add(c->arena, &task->tmpfs_fds) = fd;
			break;
		}
	}
}

/* The verdict has moved it to a level with rules of its own, which may have withheld more. */
static int screen_again(const struct container *c, struct task *task, struct error *err)
{
	for_each(name, task->secrets.kept)
		if (strings_contain(task->process->withheld.items, *name))
			*list_add(c->arena, &task->secrets.dropped) = *name;
	return check_command(c, task, err);
}

int task_admit(struct container *c, struct task *task, struct error *err)
{
	if (c->state.demoted && c->state.first != FIRST_IS_IDLE_LOOP && screen_again(c, task, err) < 0)
		return -1;
	return task_record_admission(c, task, err);
}

struct cgroup_usage task_usage(const struct container *c, const struct task *task)
{
	struct cgroup_usage whole = cgroup_usage(&c->state.cgroup);

	if (!task->is_exec)
		return whole;
	struct cgroup_usage own = cgroup_usage(&task->own_cgroup);

	/* Some kernels count these only where the limit is. */
	if (own.oom_kills < 0)
		own.oom_kills = whole.oom_kills - task->earlier.oom_kills;
	if (own.refused_forks <= 0)
		own.refused_forks = whole.refused_forks - task->earlier.refused_forks;
	return own;
}

void task_remove_cgroup(const struct task *task)
{
	cgroup_remove(&task->own_cgroup, 0, &(struct error){ 0 });
}
