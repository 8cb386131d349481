#include "inside/enter.h"

#include <limits.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "base/fd.h"
#include "base/log.h"
#include "base/passwd.h"
#include "base/set.h"
#include "base/syscalls.h"
#include "inside/reaper.h"
#include "linux/apparmor.h"
#include "linux/credentials.h"
#include "linux/executable.h"
#include "linux/keyring.h"
#include "linux/landlock.h"
#include "linux/procfs.h"
#include "linux/selinux.h"
#include "linux/terminal.h"
#include "linux/tuning.h"
#include "root/account.h"

static int join_cgroup(const struct launch *l, struct error *err)
{
	struct container *c = l->container;

	if (!l->place)
		return cgroup_join(&l->cgroup, err);
	if (channel_expect(l->channel, MSG_PLACED, NULL, NULL, err) < 0)
		return -1;
	/* Our parent learned where that is only after we were born. */
	if (l->task.is_exec)
		return 0;
	/* On v1, systemd has moved us only in the hierarchies that it knows. */
	return scope_locate(c->arena, 0, &c->state.cgroup, err) < 0 ? -1 : cgroup_join(&c->state.cgroup, err);
}

static int join_keyring(const struct launch *l, int proc_fd, struct error *err)
{
	const struct state *state = &l->container->state;

	if (state->keeps_keyring)
		return 0;
	return selinux_set_for_keys(proc_fd, l->task.process->selinux_label, err) < 0
		       ? -1
		       : keyring_join(state->id, err);
}

int enter_set_labels(const struct launch *l, int proc_fd, struct error *err)
{
	const struct process *process = l->task.process;

	if (apparmor_set_on_exec(proc_fd, process->apparmor_profile, err) < 0)
		return -1;
	return selinux_set_on_exec(proc_fd, process->selinux_label, err);
}

int enter_begin(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	const struct cpu_affinity none = { 0 },
				  *affinity = l->task.is_exec ? &l->task.process->exec_affinity : &none;
	scoped_fd int proc_fd = procfs_open_host(err);

	if (proc_fd < 0 ||
	    (!is_empty(affinity->initial) && tuning_set_affinity(affinity->initial, err) < 0) ||
	    join_cgroup(l, err) < 0)
		return -1;
	/* Until now this held the lock for us, so a `delete` that follows a killed parent finds us in the
	 * cgroup. */
	release_fd(&c->dir_fd);
	umask(0);
	if (((is_empty(affinity->initial) || !is_empty(affinity->final)) &&
	     tuning_set_affinity(affinity->final, err) < 0) ||
	    streams_attach(&l->task.streams, err) < 0 ||
	    tuning_apply_early(proc_fd, l->task.process, err) < 0 || join_keyring(l, proc_fd, err) < 0)
		return -1;
	/* Or a container could trace us while we hold the host's fds (CVE-2016-9962). */
	return prctl(PR_SET_DUMPABLE, 0) < 0 ? fail_errno(err, "become non-dumpable") : 0;
}

int enter_as_sibling(struct launch *l, uint64_t flags, struct error *err)
{
	pid_t pid = process_spawn(flags | CLONE_PARENT, -1, err);

	if (pid == 0)
		return channel_expect(l->channel, MSG_ADOPTED, NULL, NULL, err);
	/* The sibling keeps the channel open, so our parent learns of a failure only from our error. */
	if (pid < 0 || channel_send(l->channel, MSG_BORN, 0, sys_pidfd_open(pid), err) < 0)
		return -1;
	_exit(0);
}

int enter_session(struct launch *l, int root_fd, struct error *err)
{
	/* This also takes us off the caller's terminal (CVE-2017-5226). */
	if (setsid() < 0)
		return fail_errno(err, "setsid");
	if (!l->task.process->terminal)
		return 0;

	scoped_fd int master_fd = terminal_create(root_fd, l->task.process->console_size, err);

	return master_fd < 0 ? -1 : channel_send(l->channel, MSG_TERMINAL, 0, master_fd, err);
}

/* Of two entries with one name the last is kept. */
static void finish_environment(struct arena *arena, struct process *process)
{
	struct strings given = strings_from(arena, strings_or_none(process->env)), kept = { 0 };
	scoped_set struct set later_names = { 0 };

	if (is_empty(env_find(given, "HOME"))) {
		const char *home = passwd_lookup(arena, process->user.uid).home;

		*list_add(arena, &given) = arena_format(arena, "HOME=%s", is_empty(home) ? "/" : home);
	}
	for (size_t i = given.count; i-- > 0;)
		if (!set_add(&later_names, text_before(arena, given.items[i], "=")))
			given.items[i] = NULL;
	for_each(entry, given)
		if (*entry)
			*list_add(arena, &kept) = *entry;
	process->env = kept;
}

/* Really closed: the paths of the cwd and the program resolve before close-on-exec acts (CVE-2024-21626). */
int enter_close_host_fds(const struct launch *l, struct error *err)
{
	const int keep[] = { l->channel, l->start_fifo, l->error_fifo, l->task.streams.escort_end };

	log_close();
	if (close_fds_except(3 + (int)l->options->preserve_fds, keep, ARRAY_SIZE(keep)) < 0)
		return fail_errno(err, "close the host's fds");
	return 0;
}

static int give_up_listener(int channel, const struct seccomp_filter *filter, int listener, struct error *err)
{
	if (channel_send(channel, MSG_LISTENER, listener, filter->allows_sendmsg ? listener : -1, err) < 0 ||
	    channel_expect(channel, MSG_LISTENER_SENT, NULL, NULL, err) < 0)
		return -1;
	/* While we hold it, a call would wait for ever on an agent that has gone. */
	close(listener);
	return 0;
}

/* We run under another program's listener, as in some system containers. */
static int load_without_listener(struct launch *l, struct seccomp_filter filter, struct error *err)
{
	const struct container *c = l->container;

	filter.program = filter.without_listener;
	filter.wanted_flags = 0;
	filter.flags &= ~(unsigned)SECCOMP_FILTER_FLAG_NEW_LISTENER;
	if (c->level.inbound != INBOUND_NONE && has_engine(c))
		*list_add(c->arena, &l->task.notices) =
			"no connection can be passed in, as this host holds system calls itself: set `inbound: none` in the policy";
	return seccomp_install(&filter, err);
}

static int load_filters(struct launch *l, struct error *err)
{
	for_each(filter, l->filters) {
		int listener = seccomp_install(filter, err);

		if (listener < 0 && err->errnum == EBUSY && filter->without_listener.len > 0) {
			if (load_without_listener(l, *filter, err) < 0)
				return -1;
		} else if (listener < 0 || (filter->has_listener &&
					    give_up_listener(l->channel, filter, listener, err) < 0)) {
			return -1;
		}
	}
	return 0;
}

static int become_user(const struct process *process, bool groups_are_fixed, struct error *err)
{
	/* One of root and the user may be able to enter it where the other cannot. */
	bool entered = chdir(process->cwd) == 0;
	char cwd[PATH_MAX];

	if (credentials_apply(process, groups_are_fixed, err) < 0)
		return -1;
	if (!entered && chdir(process->cwd) < 0)
		return fail_errno(err, "chdir to cwd (\"%s\") set in config.json failed", process->cwd);
	if (!getcwd(cwd, sizeof(cwd)) && errno == ENOENT)
		return fail(err, "the working directory is outside the container's root");
	return 0;
}

int enter_confine(struct launch *l, bool groups_are_fixed, const char **path, struct error *err)
{
	const struct container *c = l->container;
	struct process *process = l->task.process;
	/* Without no-new-privileges, loading a filter needs a capability that we are about to drop. */
	bool filters_last = process->no_new_privileges;

	account_set_home(c, process);
	finish_environment(c->arena, process);
	umask(process->user.umask ? *process->user.umask : 022);
	if (process->no_new_privileges && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
		return fail_errno(err, "set no-new-privileges");
	// clang-format off
	if (tuning_apply(c->spec, process, err) < 0 ||
	    enter_close_host_fds(l, err) < 0 ||
	    tuning_set_rlimits(process, err) < 0 ||
	    (!filters_last && load_filters(l, err) < 0) ||
	    become_user(process, groups_are_fixed, err) < 0 ||
	    (!l->task.builtin && executable_find(c->arena, process, path, err) < 0) ||
	    (c->level.commands.applies && !l->task.builtin &&
	     landlock_limit_programs(c->arena, c->level.commands.names, env_find(process->env, "PATH"), err) < 0))
		return -1;
	// clang-format on
	return filters_last ? load_filters(l, err) : 0;
}

int enter_execute(const struct task *task, const char *path, const char *const *args, const char *const *env)
{
	/* The porter's filter looks for the pass in the last argument. No register outlasts an execve. */
	return (int)syscall(SYS_execve, path, args, env, 0L, 0L,
			    (unsigned long)(task->is_held ? ~task->pass : task->pass));
}

int enter_program(const struct launch *l, const char *path, struct error *err)
{
	if (reaper_take_place(l, err) < 0)
		return -1;
	if (l->task.builtin) {
		/* As an exec would, which tells `start` that we run. */
		close(l->error_fifo);
		_exit(l->task.builtin(&l->task, l->channel) < 0);
	}
	enter_execute(&l->task, path, l->task.process->args.items, l->task.process->env.items);
	return executable_blame(path, err);
}
