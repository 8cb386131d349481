#include "container/placement.h"

#include <stdlib.h>

int placement_plan(struct container *c, struct cgroup *cgroup, struct error *err)
{
	const char *path = c->spec->os.cgroups_path;
	/* The root of a system container is rootless too, but has no session. */
	bool of_user = c->settings->rootless && (!is_empty(getenv("XDG_RUNTIME_DIR")) ||
						 !is_empty(getenv("DBUS_SESSION_BUS_ADDRESS")));

	if (!c->settings->systemd_cgroup)
		return cgroup_locate(c->arena, is_empty(path) ? c->state.id : path, cgroup, err);
	return scope_name(c->arena, path, c->state.id, of_user, &c->state.scope, err) < 0
		       ? -1
		       : scope_check_host(err);
}

static int start_scope(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	pid_t pid = (pid_t)l->task.id.pid;
	struct cgroup cgroup;

	if (scope_start(container_helper(c, SYSTEMD_HELPER_IN_TREE), &c->state.scope, pid, err) < 0 ||
	    cgroup_of_process(c->arena, pid, &cgroup, err) < 0)
		return -1;
	/* Any other cgroup is our caller's, which is not ours to limit or to empty. */
	if (!ends_with(cgroup.dirs.items->path, c->state.scope.unit))
		return fail(err, "systemd did not move the container into %s", c->state.scope.unit);
	c->state.cgroup = cgroup;
	/* This enables the controllers that systemd does not know, such as hugetlb. */
	return container_save(c, err) < 0 ? -1 : cgroup_create(&cgroup, err);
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
	/* Without a cgroup, only a pid namespace can end every process. */
	if (!is_empty(c->spec->os.cgroups_path) || is_sandbox(&c->level) || !c->state.owns_pid_namespace)
		return fail_while(
			err,
			"this container needs a cgroup: run it as root or, on cgroup v2, under `systemd-run --user --scope`");
	/* A limit in the config then fails by its name. */
	cgroup_remove(&c->state.cgroup, 0, err);
	c->state.cgroup.dirs.count = 0;
	return 0;
}

static int attach_to_scope(struct launch *l, struct error *err)
{
	const struct container *c = l->container;
	const char *below = l->cgroup.dirs.items->path + strlen(c->state.cgroup.dirs.items->path);

	return scope_attach(container_helper(c, SYSTEMD_HELPER_IN_TREE), &c->state.scope,
			    is_empty(below) ? "/" : below, (pid_t)l->task.id.pid, err);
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
	l->task.earlier_oom_kills = cgroup_oom_kills(&c->state.cgroup);
	/* A user's session is outside the user's manager, and only systemd can move a process between the
	 * two. */
	if (c->state.scope.of_user)
		l->place = attach_to_scope;
	if (c->level.limits.timeout_ms)
		return cgroup_make_part(c->arena, &c->state.cgroup,
					arena_format(c->arena, "exec-%s", l->task.run), &l->task.own_cgroup,
					&l->cgroup, err);
	return cgroup_has_delegated(&c->state.cgroup) ? follow_init(l, err) : 0;
}
