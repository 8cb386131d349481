#include "launch/spawn.h"

#include <sys/prctl.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/syscalls.h"
#include "container/notify.h"
#include "launch/filters.h"
#include "launch/handover.h"
#include "launch/placement.h"
#include "launch/requests.h"
#include "linux/selinux.h"
#include "task/helpers.h"
#include "task/notices.h"
#include "task/outcome.h"
#include "task/output.h"
#include "task/supervisor.h"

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
	l->foreground.signal_fd = capture_signals(err);
	return l->foreground.signal_fd < 0 ? -1 : 0;
}

static int prepare_streams(struct launch *l, struct error *err)
{
	const char *socket = l->options->console_socket;

	if (!is_empty(socket) && (l->console_fd = connect_unix(socket, SOCK_STREAM)) < 0)
		return fail_errno(err, "connect to the console socket %s", socket);
	return output_prepare(l->container, &l->task, err);
}

static int prepare_notify(struct launch *l, struct error *err)
{
	if (l->task.is_exec)
		return 0;
	return notify_offer(l->container, err) < 0
		       ? -1
		       : notify_listen(l->container, &l->foreground.notify_fd, err);
}

int launch_spawn(struct launch *l, uint64_t flags, child_main *child, struct error *err)
{
	const struct spec *spec = l->container->spec;
	scoped_fd int cache_fd =
		spec->extra_seccomp || spec->os.seccomp ? container_open_cache(l->container) : -1;
	scoped_fd int birthplace_fd = -1;
	scoped_fd int child_end = -1;

	if (filters_compile(l, cache_fd, err) < 0 || prepare_streams(l, err) < 0 ||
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
	launch_close_child_fds(l);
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
	if (!helpers_for(l->container, &l->task).relay_tells_beginning)
		notices_tell(l->container, &l->task);
	if (supervisor_attach(l->container, &l->task, err) < 0 || placement_hold_scope(l, err) < 0)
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
	process_dismiss(&l->task.supervisor_fd);
	release_fd(&l->channel);
	if (l->task.pidfd >= 0 && sys_pidfd_send_signal(l->task.pidfd, SIGKILL) == 0 &&
	    wait_readable(l->task.pidfd, now_ms() + CHILD_DEATH_MS))
		process_reap(l->task.pidfd);
	task_conclude_failed(l->container, &l->task, cause);
}
