#include "container/init.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "base/file.h"
#include "base/log.h"
#include "base/syscalls.h"
#include "container/anchor.h"
#include "container/config.h"
#include "container/egress.h"
#include "container/enter.h"
#include "container/gvisor.h"
#include "container/hooks.h"
#include "container/host_mounts.h"
#include "container/reaper.h"
#include "linux/credentials.h"
#include "linux/devices.h"
#include "linux/masks.h"
#include "linux/mount_api.h"
#include "linux/mounts.h"
#include "linux/procfs.h"
#include "linux/rootfs.h"
#include "linux/sysctl.h"
#include "linux/terminal.h"
#include "linux/userns.h"

#define EXIT_EXEC_FAILED 255

struct init {
	struct launch *launch;
	struct container *container;
	struct spec *spec;
	int proc_fd;
	struct mounter mounter;
	bool may_proceed, groups_are_fixed;
	const char *program;
};

/* A pid namespace belongs to the user namespace of its maker, and a joined one takes only children. */
static bool needs_sibling(const struct namespaces *namespaces)
{
	return ((namespaces->created | namespaces->joined) & CLONE_NEWUSER) ||
	       (namespaces->joined & CLONE_NEWPID);
}

uint64_t init_clone_flags(const struct namespaces *namespaces)
{
	return needs_sibling(namespaces) ? 0 : namespaces->created & CLONE_NEWPID;
}

static int create_user_namespace(const struct launch *l, struct error *err)
{
	if (namespaces_create(CLONE_NEWUSER, err) < 0)
		return -1;
	/* An unprivileged parent can write the maps only of a dumpable process. No container sees us yet. */
	prctl(PR_SET_DUMPABLE, 1);
	if (channel_say(l->channel, MSG_NEED_ID_MAPS, err) < 0)
		return -1;
	return channel_expect(l->channel, MSG_ID_MAPS_WRITTEN, NULL, NULL, err);
}

static int enter_namespaces(struct init *init, struct error *err)
{
	struct launch *l = init->launch;
	uint32_t created = l->namespaces.created & ~l->namespaces.made_ahead,
		 own = created | l->namespaces.joined;

	/* The user namespace comes before the other new ones, so that it owns them. */
	// clang-format off
	if ((init->proc_fd = procfs_open_private(err)) < 0 ||
	    namespaces_join(&l->namespaces, err) < 0 ||
	    ((created & CLONE_NEWUSER) && create_user_namespace(l, err) < 0) ||
	    ((own & CLONE_NEWUSER) && userns_take_ids(init->spec, err) < 0) ||
	    namespaces_create(created & ~(uint32_t)(CLONE_NEWUSER | CLONE_NEWPID), err) < 0 ||
	    ((created & CLONE_NEWTIME) && namespaces_enter_time(init->proc_fd, &init->spec->os.time_offsets, err) < 0))
		return -1;
	// clang-format on
	return needs_sibling(&l->namespaces) || is_anchored(l)
		       ? enter_as_sibling(l, created & CLONE_NEWPID, err)
		       : 0;
}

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

static int mount_filesystems(struct init *init, struct error *err)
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
	if (mounts_make(&init->mounter, init->spec, err) < 0 ||
	    devices_make(init->mounter.root_fd, init->spec, err) < 0)
		return -1;
	return init->spec->process->terminal ? 0 : devices_reopen_null_stdio(init->mounter.root_fd, err);
}

static int receive_links(const struct init *init, struct error *err)
{
	int channel = init->launch->channel;

	if (init->spec->os.net_devices.count == 0)
		return 0;
	return channel_say(channel, MSG_NEED_LINKS, err) < 0
		       ? -1
		       : channel_expect(channel, MSG_LINKS_MOVED, NULL, NULL, err);
}

static bool has_create_hooks(const struct spec *spec)
{
	return spec->hooks.at[HOOK_PRESTART].count > 0 || spec->hooks.at[HOOK_CREATE_RUNTIME].count > 0 ||
	       spec->hooks.at[HOOK_CREATE_CONTAINER].count > 0;
}

/* What an engine joined us to, or its hooks attached, stays behind in the namespace that we leave. */
static int leave_network(const struct init *init, struct error *err)
{
	bool may_be_attached =
		(init->launch->namespaces.joined & CLONE_NEWNET) || has_create_hooks(init->spec);

	return init->spec->isolate_network && may_be_attached ? namespaces_create(CLONE_NEWNET, err) : 0;
}

static int run_own_hooks(const struct init *init, struct error *err)
{
	int channel = init->launch->channel;

	if (init->spec->hooks.at[HOOK_CREATE_CONTAINER].count == 0)
		return 0;
	if (fchdir(init->mounter.root_fd) < 0)
		return fail_errno(err, "enter the root filesystem");
	if (channel_expect(channel, MSG_HOOKS_DONE, NULL, NULL, err) < 0 ||
	    hooks_run(init->container, HOOK_CREATE_CONTAINER, getpid(), err) < 0)
		return -1;
	return channel_say(channel, MSG_HOOKS_DONE, err);
}

/* Our parent then only sets limits. Until it has, no device can be opened, and it answers no request. */
static bool can_switch_root_at_once(const struct init *init)
{
	return !has_create_hooks(init->spec) && !is_sandbox(&init->container->level) &&
	       !init->spec->process->terminal && !host_mounts_are_shared(init->container);
}

static int await_proceed(struct init *init, struct error *err)
{
	int32_t demoted;

	if (init->may_proceed)
		return 0;
	if (channel_expect(init->launch->channel, MSG_PROCEED, &demoted, NULL, err) < 0)
		return -1;
	init->may_proceed = true;
	return demoted && (config_demote(init->container, err) < 0 || mounts_resize(&init->mounter, err) < 0)
		       ? -1
		       : 0;
}

static int pass_hooks_and_scan(struct init *init, struct error *err)
{
	if (channel_send(init->launch->channel, MSG_MOUNTED, 0, init->mounter.root_fd, err) < 0)
		return -1;
	if (can_switch_root_at_once(init))
		return 0;
	return run_own_hooks(init, err) < 0 || await_proceed(init, err) < 0 ? -1 : leave_network(init, err);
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

static int switch_root(struct init *init, struct error *err)
{
	int root_fd = init->mounter.root_fd;
	bool shares_mounts = host_mounts_are_shared(init->container);

	init->groups_are_fixed = credentials_groups_are_fixed(init->proc_fd);
	/* Masks come after every other mount and after the sysctls, as /proc/sys is among them. */
	// clang-format off
	if (rootfs_enter(root_fd, init->launch->options->no_pivot, err) < 0 ||
	    rootfs_propagate(init->spec, err) < 0 ||
	    make_working_directory(init, err) < 0 ||
	    gvisor_take_over(init->launch, err) < 0 ||
	    enter_session(init->launch, root_fd, err) < 0 ||
	    (init->spec->process->terminal && terminal_make_console(root_fd, err) < 0) ||
	    mounts_finish(&init->mounter, err) < 0 ||
	    sysctl_apply(init->proc_fd, init->spec, err) < 0 ||
	    masks_apply(root_fd, init->spec, err) < 0 ||
	    rootfs_finish(root_fd, init->spec, err) < 0 ||
	    (shares_mounts && return_to_host_mounts(init, err) < 0))
		return -1;
	// clang-format on
	return enter_set_labels(init->launch, init->proc_fd, err);
}

static void exit_on_signal(int signal)
{
	_exit(128 + signal);
}

static int drop_privileges(struct init *init, struct error *err)
{
	/* The first process of a pid namespace gets only the signals that it handles. */
	const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	reset_signals();
	for_each_row(ending, endings)
		sigaction(*ending, &(struct sigaction){ .sa_handler = exit_on_signal }, NULL);
	return enter_confine(init->launch, init->groups_are_fixed, &init->program, err);
}

static int wait_for_start(struct init *init, struct error *err)
{
	struct launch *l = init->launch;
	char go;

	/* The change of user would have cleared it. A parent that dies before this never commits. */
	if (init->container->is_disposable && prctl(PR_SET_PDEATHSIG, SIGKILL) < 0)
		return fail_errno(err, "tie the sandbox to maisbx");
	if (channel_say(l->channel, MSG_READY, err) < 0 ||
	    channel_expect(l->channel, MSG_COMMITTED, NULL, NULL, err) < 0)
		return -1;
	if (TEMP_FAILURE_RETRY(read(l->start_fifo, &go, 1)) != 1)
		return fail_errno(err, "wait for `start`");
	release_fd(&l->start_fifo);
	return 0;
}

static _Noreturn void run_program(struct init *init, struct error *err)
{
	const struct launch *l = init->launch;
	bool is_disposable = init->container->is_disposable;

	if (hooks_run(init->container, HOOK_START_CONTAINER, getpid(), err) < 0 ||
	    (is_disposable && reaper_stay_behind(l->channel, l->error_fifo, err) < 0)) {
		channel_send_error(l->error_fifo, err);
		_exit(1);
	}
	enter_program(l, init->program, err);
	/* As under runc, an engine sees a container that started and then failed. */
	if (is_disposable)
		channel_send_error(l->error_fifo, err);
	else
		dprintf(STDERR_FILENO, "%s\n", printable(init->container->arena, err->text));
	_exit(EXIT_EXEC_FAILED);
}

int init_main(struct launch *l, struct error *err)
{
	struct init init = { .launch = l, .container = l->container, .spec = l->container->spec };

	// clang-format off
	if (enter_begin(l, err) < 0 ||
	    anchor_enter(l, err) < 0 ||
	    enter_namespaces(&init, err) < 0 ||
	    mount_filesystems(&init, err) < 0 ||
	    receive_links(&init, err) < 0 ||
	    pass_hooks_and_scan(&init, err) < 0 ||
	    egress_enter(init.container, init.mounter.root_fd, err) < 0 ||
	    switch_root(&init, err) < 0 ||
	    await_proceed(&init, err) < 0 ||
	    drop_privileges(&init, err) < 0 ||
	    wait_for_start(&init, err) < 0)
		return -1;
	// clang-format on
	run_program(&init, err);
}
