#include "launch/placement.h"

#include <sched.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/path.h"
#include "container/control.h"
#include "linux/userns.h"
#include "policy/tighten.h"

int placement_plan(struct container *c, struct cgroup *cgroup, struct error *err)
{
	const char *path = c->spec->os.cgroups_path;
	/* The root of a system container is rootless too, but has no session. */
	bool of_user = c->settings->rootless && (!is_empty(getenv("XDG_RUNTIME_DIR")) ||
						 !is_empty(getenv("DBUS_SESSION_BUS_ADDRESS")));

	if (!c->settings->systemd_cgroup)
		return cgroup_locate(c->arena, is_empty(path) ? c->state.id : path, cgroup, err);
	if (scope_name(c->arena, path, c->state.id, of_user, &c->state.scope, err) < 0)
		return -1;
	return scope_properties(c->arena, c->spec, &(struct strings){ 0 }, err);
}

/*
 * systemd removes a scope, and its counters, as soon as it is empty. A sandbox's outcome needs them, so the
 * container goes one level down, and its supervisor beside it keeps the scope until that is recorded.
 */
static int nest(struct container *c, pid_t pid, struct error *err)
{
	struct cgroup inner;

	/* The scope can give it controllers only once the process has moved down. */
	if (cgroup_make_child(c->arena, &c->state.cgroup, "container", &inner, err) < 0 ||
	    cgroup_adopt(&inner, pid, err) < 0)
		return -1;
	c->state.cgroup = inner;
	return 0;
}

/* A container that may write its own cgroup tree, as an init system does, must own the top of it. */
static int delegate(const struct container *c, struct error *err)
{
	const struct spec *spec = c->spec;
	uint32_t owner = spec->process->user.uid;

	if (c->state.cgroup.version != 2 || !is_host_root() || !spec_creates_namespace(spec, CLONE_NEWCGROUP))
		return 0;
	if (spec_namespace(spec, CLONE_NEWUSER) && !id_on_host(spec->os.uid_mappings, owner, &owner))
		return 0;
	for_each(mount, spec->mounts)
		if (mount_makes(mount, "cgroup") && !mount_is_read_only(mount))
			return cgroup_delegate(&c->state.cgroup, owner, err);
	return 0;
}

static int start_scope(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	const struct scope *scope = &c->state.scope;
	pid_t pid = (pid_t)l->task.id.pid;
	struct strings properties = { 0 };
	struct cgroup cgroup;

	if (scope_properties(c->arena, c->spec, &properties, err) < 0 ||
	    scope_start(container_helper(c, SYSTEMD_HELPER_IN_TREE), scope, pid, properties, err) < 0 ||
	    scope_locate(c->arena, pid, &cgroup, err) < 0)
		return -1;
	/* Any other cgroup is our caller's, which is not ours to limit or to empty. */
	if (!same(scope_subgroup(scope, &cgroup), ""))
		return fail(err, "systemd did not move the container into %s", scope->unit);
	c->state.cgroup = cgroup;
	if (is_sandbox(&c->level) && cgroup.version == 2 && nest(c, pid, err) < 0)
		return -1;
	/* This enables the controllers that systemd does not know, such as hugetlb. */
	if (container_save(c, err) < 0 || cgroup_create(&c->state.cgroup, err) < 0)
		return -1;
	return delegate(c, err);
}

static int move_within_scope(const struct container *c, const struct cgroup *cgroup, pid_t pid,
			     struct error *err)
{
	const char *below = scope_subgroup(&c->state.scope, cgroup);

	if (cgroup_adopt(cgroup, pid, err) == 0)
		return 0;
	/* A session is outside the user's manager, and only systemd can move a process between them. */
	if (!c->state.scope.of_user || err->errnum != EACCES)
		return -1;
	return scope_attach(container_helper(c, SYSTEMD_HELPER_IN_TREE), &c->state.scope,
			    is_empty(below) ? "/" : below, pid, err);
}

int placement_hold_scope(const struct launch *l, struct error *err)
{
	const struct container *c = l->container;

	if (l->task.is_exec || l->task.supervisor_fd < 0 || !c->state.scope.unit ||
	    is_empty(scope_subgroup(&c->state.scope, &c->state.cgroup)))
		return 0;

	struct cgroup beside = cgroup_relative(c->arena, &c->state.cgroup, "../supervisor");
	pid_t pid = process_number(l->task.supervisor_fd, err);

	return pid < 0 || cgroup_create(&beside, err) < 0 ? -1 : move_within_scope(c, &beside, pid, err);
}

int placement_for_init(struct launch *l, struct error *err)
{
	struct container *c = l->container;

	if (c->state.scope.unit) {
		l->place = start_scope;
		return 0;
	}
	if (cgroup_create(&c->state.cgroup, err) == 0) {
		l->cgroup = c->state.cgroup;
		return 0;
	}
	if (!c->settings->rootless || (err->errnum != EACCES && err->errnum != EPERM && err->errnum != EROFS))
		return -1;
	if (!is_empty(c->spec->os.cgroups_path) || is_sandbox(&c->level))
		return fail_while(
			err,
			"this container needs a cgroup: run it as root or, on cgroup v2, under `systemd-run --user --scope`");
	if (!c->state.owns_pid_namespace)
		log_warning(
			"with no cgroup and no pid namespace of its own, only the container's first process can be killed");
	/* A limit in the config then fails by its name. */
	cgroup_remove(&c->state.cgroup, 0, err);
	c->state.cgroup.dirs.count = 0;
	return 0;
}

static int attach_to_scope(struct launch *l, struct error *err)
{
	return move_within_scope(l->container, &l->cgroup, (pid_t)l->task.id.pid, err);
}

static int choose_subgroups(struct launch *l, struct error *err)
{
	const struct container *c = l->container;
	struct strings choices = l->options->subgroups;

	if (is_sandbox(&c->level))
		return level_refuses(
			&c->level,
			"--cgroup, which would take the process from under its timeout: leave it out", err);
	if (container_require_cgroup(c, err) < 0)
		return fail_while(err, "--cgroup");
	l->cgroup = (struct cgroup){ .version = c->state.cgroup.version };
	for_each(dir, c->state.cgroup.dirs)
		*list_add(c->arena, &l->cgroup.dirs) = *dir;
	for_each(choice, choices) {
		if (choices.count > 1 && !strchr(*choice, ':'))
			return fail(err, "invalid --cgroup argument: %s (missing <controller>: prefix)",
				    *choice);
		if (cgroup_choose_subgroup(c->arena, &l->cgroup, *choice, err) < 0)
			return fail_while(err, "--cgroup %s", *choice);
	}
	return 0;
}

/* A v2 cgroup that has given controllers to its children, as an init system's does, takes no process. */
static int follow_init(struct launch *l, struct error *err)
{
	const struct container *c = l->container;

	if (cgroup_of_process(c->arena, (pid_t)c->state.init.pid, &l->cgroup, err) < 0)
		return -1;
	if (!path_is_within(l->cgroup.dirs.items->path, c->state.cgroup.dirs.items->path))
		return fail(err, "the container's first process has left its cgroup");
	return 0;
}

int placement_for_exec(struct launch *l, struct error *err)
{
	const struct container *c = l->container;

	l->cgroup = c->state.cgroup;
	l->task.earlier = cgroup_usage(&c->state.cgroup);
	if (c->state.scope.of_user)
		l->place = attach_to_scope;
	if (l->options->subgroups.count > 0)
		return choose_subgroups(l, err);
	if (is_sandbox(&c->level))
		return cgroup_make_part(c->arena, &c->state.cgroup,
					arena_format(c->arena, "exec-%s", l->task.run), &l->task.own_cgroup,
					&l->cgroup, err);
	return cgroup_has_delegated(&c->state.cgroup) ? follow_init(l, err) : 0;
}
