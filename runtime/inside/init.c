#include "inside/init.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "base/utf8.h"
#include "container/config.h"
#include "container/hooks.h"
#include "inside/anchor.h"
#include "inside/enter.h"
#include "inside/init_steps.h"
#include "inside/reaper.h"
#include "launch/filters.h"
#include "network/egress.h"
#include "root/host_mounts.h"
#include "root/root.h"
#include "task/notices.h"

#define EXIT_EXEC_FAILED 255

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

static int follow_demotion(const struct init *init, struct error *err)
{
	struct container *c = init->container;
	const struct seccomp_profile *extra = c->spec->extra_seccomp;

	if (config_demote(c, err) < 0 || mounts_resize(&init->mounter, err) < 0 ||
	    (!c->state.scratch_is_on_host && root_resize(c, err) < 0))
		return -1;
	return c->spec->extra_seccomp == extra ? 0 : filters_compile(init->launch, -1, err);
}

static int await_proceed(struct init *init, struct error *err)
{
	int32_t flags;

	if (init->may_proceed)
		return 0;
	if (channel_expect(init->launch->channel, MSG_PROCEED, &flags, NULL, err) < 0)
		return -1;
	init->may_proceed = true;
	init->launch->task.is_held = flags & PROCEED_HELD;
	return flags & PROCEED_DEMOTED ? follow_demotion(init, err) : 0;
}

static int pass_hooks_and_scan(struct init *init, struct error *err)
{
	if (channel_send(init->launch->channel, MSG_MOUNTED, 0, init->mounter.root_fd, err) < 0)
		return -1;
	if (can_switch_root_at_once(init))
		return 0;
	return run_own_hooks(init, err) < 0 || await_proceed(init, err) < 0 ? -1 : leave_network(init, err);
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
	if (dies_with_caller(init->container) && prctl(PR_SET_PDEATHSIG, SIGKILL) < 0)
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
	struct launch *l = init->launch;

	l->task.caller_fd = STDERR_FILENO;
	notices_tell(init->container, &l->task);
	if (hooks_run(init->container, HOOK_START_CONTAINER, getpid(), err) < 0 ||
	    (init->container->state.first == FIRST_IS_REAPER &&
	     reaper_stay_behind(l->channel, l->error_fifo, err) < 0)) {
		channel_send_error(l->error_fifo, err);
		_exit(1);
	}
	enter_program(l, init->program, err);
	/* As under runc, an engine sees a container that started and then failed. */
	if (!has_engine(init->container))
		channel_send_error(l->error_fifo, err);
	else
		dprintf(STDERR_FILENO, "%s\n", printable(init->container->arena, err->text));
	_exit(EXIT_EXEC_FAILED);
}

int init_main(struct launch *l, struct error *err)
{
	struct init init = { .launch = l, .container = l->container, .spec = l->container->spec };

	/* Our parent tells those that it has. */
	l->task.notices = (struct strings){ 0 };
	// clang-format off
	if (enter_begin(l, err) < 0 ||
	    anchor_enter(l, err) < 0 ||
	    init_enter_namespaces(&init, err) < 0 ||
	    init_mount_filesystems(&init, err) < 0 ||
	    receive_links(&init, err) < 0 ||
	    pass_hooks_and_scan(&init, err) < 0 ||
	    egress_enter(init.container, init.mounter.root_fd, err) < 0 ||
	    init_switch_root(&init, err) < 0 ||
	    await_proceed(&init, err) < 0 ||
	    drop_privileges(&init, err) < 0 ||
	    wait_for_start(&init, err) < 0)
		return -1;
	// clang-format on
	run_program(&init, err);
}
