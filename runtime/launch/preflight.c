#include "launch/preflight.h"

#include <sched.h>

#include "base/file.h"
#include "container/config.h"
#include "policy/binds.h"
#include "policy/tighten.h"
#include "root/guards.h"
#include "root/root.h"
#include "task/decision.h"
#include "task/notices.h"

static int check_host(struct launch *l, struct error *err)
{
	struct container *c = l->container;

	if (geteuid() != 0 && !spec_namespace(c->spec, CLONE_NEWUSER))
		return fail(err,
			    "without root a container needs a user namespace: add one to linux.namespaces, "
			    "with linux.uidMappings and linux.gidMappings");
	if (root_check(c, err) < 0)
		return -1;
	if (is_sandbox(&c->level) && l->options->no_pivot)
		return level_refuses(
			&c->level,
			"--no-pivot, which leaves the host's files in the mount namespace: leave it out, or use the trust level oci",
			err);
	c->state.keeps_keyring = l->options->no_new_keyring;
	return 0;
}

static int check_binds(struct container *c, bool may_make, struct error *err)
{
	for_each(mount, c->spec->mounts) {
		if (!mount_binds(mount) || guards_is_own_bind(c, mount))
			continue;
		/* What is mounted is then the path that was judged. */
		mount->source = resolve_path(c->arena, mount->source);
		if (binds_check(c->arena, mount->source, &c->level, err) < 0)
			return -1;
	}
	return guards_protect_binds(c, may_make, err);
}

static int judge(struct container *c, struct namespaces *namespaces, bool may_make, struct error *err)
{
	if (config_apply_level(c, err) < 0)
		return -1;
	if (namespaces_open(c->arena, c->spec, namespaces, err) < 0)
		return fail_while(err, "config.json");
	c->state.namespaces = namespaces->created | namespaces->joined;
	c->state.owns_pid_namespace = namespaces->created & CLONE_NEWPID;
	/* A path in the config can name the host's own namespace. */
	if (tighten_check_namespaces(c->arena, c->state.namespaces, &c->level, err) < 0)
		return -1;
	return is_sandbox(&c->level) ? check_binds(c, may_make, err) : 0;
}

int preflight_judge(struct container *c, struct namespaces *namespaces, struct error *err)
{
	return judge(c, namespaces, false, err);
}

int preflight_check(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	const char *directories[] = { c->settings->root, c->settings->audit_dir };

	notices_add_cuts(c, &l->task);
	if (task_screen(c, &l->task, err) < 0 || check_host(l, err) < 0)
		return -1;
	/* Made now if need be: a directory that appeared later would have no mask. */
	for_each_row(path, directories) {
		int fd = *path && is_sandbox(&c->level) ? open_private_directory(*path, true, err) : -1;

		release_fd(&fd);
	}
	return judge(c, &l->namespaces, true, err);
}
