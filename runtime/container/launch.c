#include "container/launch.h"

#include <signal.h>
#include <sys/prctl.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/syscalls.h"
#include "container/handover.h"
#include "container/notices.h"
#include "container/notify.h"
#include "container/placement.h"
#include "container/porter.h"
#include "container/prompt.h"
#include "container/relay.h"
#include "container/supervisor.h"
#include "linux/selinux.h"

struct launch launch_new(struct container *c, const struct launch_options *options)
{
	return (struct launch){
		.container = c,
		.options = options,
		.task = task_new(c->arena),
		.streams = NO_STREAMS,
		.channel = -1,
		.console_fd = -1,
		.signal_fd = -1,
		.janitor_fd = -1,
		.start_fifo = -1,
		.error_fifo = -1,
		.notify_fd = -1,
		.mounts_fd = -1,
		.scratch_fd = -1,
		.porter_fd = -1,
		.prompt_fd = -1,
		.network_fd = -1,
	};
}

/* While we too hold these, the child's death or exec would not show as the end of them. */
static void close_child_fds(struct launch *l)
{
	streams_close_theirs(&l->streams);
	namespaces_close(&l->namespaces);
	release_fd(&l->start_fifo);
	release_fd(&l->error_fifo);
}

void launch_close(struct launch *l)
{
	close_child_fds(l);
	streams_close(&l->streams);
	supervisor_dismiss(&l->janitor_fd);
	if (!l->options->detach) {
		supervisor_dismiss(&l->task.supervisor_fd);
		supervisor_dismiss(&l->porter_fd);
	}
	task_close(&l->task);
	release_fd(&l->channel);
	release_fd(&l->console_fd);
	release_fd(&l->signal_fd);
	release_fd(&l->notify_fd);
	release_fd(&l->scratch_fd);
	release_fd(&l->porter_fd);
	release_fd(&l->prompt_fd);
	release_fd(&l->network_fd);
	meanwhile_await(&l->unmounting);
	release_fd(&l->mounts_fd);
}

int launch_check(struct launch *l, struct process *process, struct error *err)
{
	const struct launch_options *options = l->options;
	bool hands_over_terminal = options->detach && process->terminal;

	l->task.process = process;
	if (hands_over_terminal && is_empty(options->console_socket))
		return fail(err,
			    "cannot allocate a terminal for a detached process without --console-socket");
	if (!hands_over_terminal && !is_empty(options->console_socket))
		return fail(err,
			    "cannot use --console-socket unless the process is detached and has a terminal");
	if (handover_check_open(options, err) < 0 || notices_begin(l->container, &l->task, err) < 0 ||
	    selinux_require("process.selinuxLabel", process->selinux_label, err) < 0 ||
	    selinux_require("linux.mountLabel", l->container->spec->os.mount_label, err) < 0)
		return -1;
	if (options->detach)
		return 0;
	if (!options->no_subreaper)
		prctl(PR_SET_CHILD_SUBREAPER, 1);
	/* From here on an interrupt waits for us to act on it, instead of leaving half a container. */
	l->signal_fd = capture_signals(err);
	return l->signal_fd < 0 ? -1 : 0;
}

int launch_compile_filters(struct launch *l, int cache_fd, struct error *err)
{
	const struct container *c = l->container;
	/* The config's comes last, as it might not allow another to be loaded. */
	const struct seccomp_profile *profiles[] = { c->spec->extra_seccomp, c->spec->os.seccomp };

	l->filters.count = 0;
	porter_add_filter(l, &profiles[0]);
	for_each_row(profile, profiles)
		if (*profile &&
		    seccomp_compile(c->arena, *profile, cache_fd, list_add(c->arena, &l->filters), err) < 0)
			return -1;
	return 0;
}

static int prepare_streams(struct launch *l, struct error *err)
{
	const char *socket = l->options->console_socket;

	if (!is_empty(socket) && (l->console_fd = connect_unix(socket, SOCK_STREAM)) < 0)
		return fail_errno(err, "connect to the console socket %s", socket);
	prompt_plan(l);
	return relay_prepare(l, err);
}

static int prepare_notify(struct launch *l, struct error *err)
{
	if (l->task.is_exec)
		return 0;
	return notify_offer(l->container, err) < 0 ? -1 : notify_listen(l->container, &l->notify_fd, err);
}

int launch_follow(struct task *task, pid_t pid, struct error *err)
{
	release_fd(&task->pidfd);
	task->id.pid = (uint32_t)pid;
	task->pidfd = sys_pidfd_open(pid);
	return task->pidfd < 0 ? fail_errno(err, "open process %d", pid) : 0;
}

int launch_spawn(struct launch *l, uint64_t flags, child_main *child, struct error *err)
{
	const struct spec *spec = l->container->spec;
	scoped_fd int cache_fd =
		spec->extra_seccomp || spec->os.seccomp ? container_open_cache(l->container) : -1;
	scoped_fd int birthplace_fd = -1;
	scoped_fd int child_end = -1;

	if (launch_compile_filters(l, cache_fd, err) < 0 || prepare_streams(l, err) < 0 ||
	    prepare_notify(l, err) < 0 ||
	    (!l->place && cgroup_open_birthplace(&l->cgroup, &birthplace_fd, err) < 0) ||
	    channel_open(&l->channel, &child_end, err) < 0)
		return -1;
	namespaces_await(&l->namespaces);
	pid_t pid = process_spawn(flags, birthplace_fd, err);

	if (pid == 0) {
		release_fd(&l->channel);
		l->channel = child_end;
		child(l, err);
		channel_send_error(l->channel, err);
		_exit(1);
	}
	close_child_fds(l);
	if (pid < 0 || launch_follow(&l->task, pid, err) < 0 || (l->place && l->place(l, err) < 0))
		return -1;
	return l->place ? launch_tell(l, MSG_PLACED, 0, err) : 0;
}

int launch_commit(struct launch *l, struct error *err)
{
	/* Only now is the level final: a verdict may have changed it. */
	if (handover_check_level(l, err) < 0 || handover_pidfd(l, err) < 0)
		return -1;
	notices_add_beginning(l->container, &l->task);
	notices_tell(l->container, &l->task);
	if (supervisor_attach(l, err) < 0 || placement_hold_scope(l, err) < 0)
		return -1;
	return launch_tell(l, MSG_COMMITTED, 0, err);
}

int launch_write_pid_file(const struct launch *l, struct error *err)
{
	struct arena *arena = l->container->arena;
	const char *path = l->options->pid_file, *text = arena_format(arena, "%u", l->task.id.pid);

	if (is_empty(path))
		return 0;
	const char *temporary = path_beside(arena, path, arena_format(arena, ".%s", base_name(path)));

	/* With no newline: containerd's parser takes nothing but digits. */
	if (replace_file(AT_FDCWD, path, temporary, 0644, text, strlen(text)) < 0)
		return fail_errno(err, "write the pid file %s", path);
	return 0;
}

void launch_abort(struct launch *l, const struct error *cause)
{
	supervisor_dismiss(&l->task.supervisor_fd);
	release_fd(&l->channel);
	if (l->task.pidfd >= 0 && sys_pidfd_send_signal(l->task.pidfd, SIGKILL) == 0 &&
	    wait_readable(l->task.pidfd, now_ms() + CHILD_DEATH_MS))
		process_reap(l->task.pidfd);
	task_conclude_failed(l->container, &l->task, cause);
}
