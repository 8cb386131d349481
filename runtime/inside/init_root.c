/* Building the container's root, and moving into it. */
#include <sched.h>

#include "inside/enter.h"
#include "inside/gvisor.h"
#include "inside/init_steps.h"
#include "linux/credentials.h"
#include "linux/devices.h"
#include "linux/mount_api.h"
#include "linux/rootfs.h"
#include "linux/sysctl.h"
#include "linux/terminal.h"
#include "root/account.h"
#include "root/host_mounts.h"
#include "root/host_root.h"
#include "root/masks.h"
#include "root/owners.h"
#include "root/scratch.h"
#include "root/scratch_files.h"
#include "root/scratch_limits.h"
#include "root/stored.h"

/* The root of a user namespace is nobody on the host, and may not reach a path that our parent can. */
static int open_host_path(const struct launch *l, int32_t index, const char *path, struct error *err)
{
	int fd = open(path, O_PATH | O_CLOEXEC);

	if (fd >= 0)
		return fd;
	if (errno != EACCES)
		return fail_errno(err, "open %s", path);
	if (channel_send(l->channel, MSG_NEED_SOURCE, index, -1, err) < 0 ||
	    channel_expect(l->channel, MSG_SOURCE, NULL, &fd, err) < 0)
		return -1;
	return fd;
}

static int open_source(void *context, const struct mount *mount, struct error *err)
{
	const struct init *init = context;

	return open_host_path(init->launch, (int32_t)(mount - init->spec->mounts.items), mount->source, err);
}

static int map_ids(void *context, const struct mount *mount, int mount_fd, struct error *err)
{
	const struct init *init = context;
	int channel = init->launch->channel;

	if (channel_send(channel, MSG_NEED_ID_MAPPING, (int32_t)(mount - init->spec->mounts.items), mount_fd,
			 err) < 0)
		return -1;
	return channel_expect(channel, MSG_ID_MAPPED, NULL, NULL, err);
}

static int mount_scratch(struct init *init, struct error *err)
{
	struct launch *l = init->launch;
	struct container *c = init->container;

	if (scratch_attach_inside(c, &init->mounter.root_fd, &l->task.notices, err) < 0)
		return -1;
	if (c->state.scratch_is_on_host)
		return 0;
	for_each(place, c->state.scratch) {
		scoped_fd int fd = scratch_open(init->mounter.root_fd, place);

		if (fd >= 0 && channel_send(l->channel, MSG_SCRATCH,
					    (int32_t)(place - c->state.scratch.items), fd, err) < 0)
			return -1;
	}
	return 0;
}

static int mount_config(struct init *init, struct error *err)
{
	const struct container *c = init->container;
	const char *files = stored_files(c);
	scoped_fd int store_fd = files ? open_host_path(init->launch, SOURCE_OF_STORE, files, err) : -1;

	if (files && store_fd < 0)
		return -1;
	if (c->host_root)
		init->mounter.overlays = c->host_root->overlays;
	init->mounter.store_fd = store_fd;
	return mounts_make(&init->mounter, init->spec, err);
}

int init_mount_filesystems(struct init *init, struct error *err)
{
	const struct launch *l = init->launch;
	const struct container *c = init->container;

	if (rootfs_isolate(init->spec, err) < 0)
		return -1;

	scoped_fd int directory_fd = open_host_path(l, SOURCE_OF_ROOT, init->spec->root.path, err);

	init->mounter = (struct mounter){
		.arena = c->arena,
		.root_fd = directory_fd < 0 ? -1 : rootfs_bind(directory_fd, init->spec, err),
		.keeps_source_flags = is_sandbox(&c->level),
		.label = init->spec->os.mount_label,
		.cgroup_views =
			cgroup_views(c->arena, &c->state.cgroup, c->state.namespaces & CLONE_NEWCGROUP),
		.open_source = open_source,
		.map_ids = map_ids,
		.context = init,
	};
	if (init->mounter.root_fd < 0)
		return fail_while(err, "root.path");
	if (mount_scratch(init, err) < 0 || mount_config(init, err) < 0 ||
	    devices_make(init->mounter.root_fd, init->spec, err) < 0)
		return -1;
	return init->spec->process->terminal ? 0 : devices_reopen_null_stdio(init->mounter.root_fd, err);
}

static int make_working_directory(const struct init *init, struct error *err)
{
	scoped_fd int fd =
		rootfs_make_path(init->mounter.root_fd, init->spec->process->cwd, PATH_DIRECTORY, err);

	return fd < 0 ? fail_while(err, "process.cwd") : 0;
}

static int return_to_host_mounts(const struct init *init, struct error *err)
{
	int channel = init->launch->channel;
	scoped_fd int tree_fd = mount_clone(init->mounter.root_fd, true, err);
	scoped_fd int namespace_fd = -1;

	if (tree_fd < 0 || channel_send(channel, MSG_ROOT_BUILT, 0, tree_fd, err) < 0 ||
	    channel_expect(channel, MSG_ROOT_PLACED, NULL, &namespace_fd, err) < 0)
		return -1;
	if (setns(namespace_fd, CLONE_NEWNS) < 0)
		return fail_errno(err, "return to the host's mount namespace");
	return host_mounts_enter(tree_fd, err);
}

int init_switch_root(struct init *init, struct error *err)
{
	int root_fd = init->mounter.root_fd;
	bool shares_mounts = host_mounts_are_shared(init->container);

	init->groups_are_fixed = credentials_groups_are_fixed(init->proc_fd);
	/* Masks come after every other mount and after the sysctls, as /proc/sys is among them. */
	// clang-format off
	if (account_add_names(init->container, root_fd, err) < 0 ||
	    scratch_give_image_files(init->container, root_fd, err) < 0 ||
	    rootfs_enter(root_fd, init->launch->options->no_pivot, err) < 0 ||
	    rootfs_propagate(init->spec, err) < 0 ||
	    make_working_directory(init, err) < 0 ||
	    gvisor_take_over(init->launch, err) < 0 ||
	    enter_session(init->launch, root_fd, err) < 0 ||
	    (init->spec->process->terminal && terminal_make_console(root_fd, err) < 0) ||
	    mounts_finish(&init->mounter, err) < 0 ||
	    sysctl_apply(init->proc_fd, init->spec, err) < 0 ||
	    scratch_limit_writing(init->container, root_fd, err) < 0 ||
	    masks_apply(root_fd, init->spec, err) < 0 ||
	    rootfs_finish(root_fd, init->spec, err) < 0 ||
	    (shares_mounts && return_to_host_mounts(init, err) < 0))
		return -1;
	// clang-format on
	if (enter_set_labels(init->launch, init->proc_fd, err) < 0)
		return -1;
	return owners_borrow_root(init->container, &init->spec->process->user, init->proc_fd,
				  &init->groups_are_fixed, err);
}
