#include "container/launch.h"

#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/syscalls.h"
#include "container/handover.h"
#include "container/host_mounts.h"
#include "container/notify.h"
#include "container/placement.h"
#include "container/relay.h"
#include "container/supervisor.h"
#include "linux/mounts.h"
#include "linux/net_devices.h"
#include "linux/selinux.h"
#include "linux/terminal.h"
#include "linux/userns.h"

#define DEATH_TIMEOUT_MS SECOND_MS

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
	if (!l->options->detach)
		supervisor_dismiss(&l->task.supervisor_fd);
	task_close(&l->task);
	release_fd(&l->channel);
	release_fd(&l->console_fd);
	release_fd(&l->signal_fd);
	release_fd(&l->notify_fd);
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
	if (handover_check_open(options, err) < 0 ||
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

static int compile_filters(struct launch *l, struct error *err)
{
	const struct container *c = l->container;
	/* The config's comes last, as it might not allow another to be loaded. */
	const struct seccomp_profile *profiles[] = { c->spec->extra_seccomp, c->spec->os.seccomp };
	scoped_fd int cache_fd = profiles[0] || profiles[1] ? container_open_cache(c) : -1;

	for_each_row(profile, profiles)
		if (*profile &&
		    seccomp_compile(c->arena, *profile, cache_fd, list_add(c->arena, &l->filters), err) < 0)
			return -1;
	return 0;
}

static int prepare_streams(struct launch *l, struct error *err)
{
	const char *socket = l->options->console_socket;

	if (!is_empty(socket) && (l->console_fd = connect_unix(socket)) < 0)
		return fail_errno(err, "connect to the console socket %s", socket);
	return relay_prepare(l, err);
}

static int prepare_notify(struct launch *l, struct error *err)
{
	if (l->task.is_exec)
		return 0;
	return notify_offer(l->container, err) < 0 ? -1 : notify_listen(l->container, &l->notify_fd, err);
}

static int follow(struct task *task, pid_t pid, struct error *err)
{
	release_fd(&task->pidfd);
	task->id.pid = (uint32_t)pid;
	task->pidfd = sys_pidfd_open(pid);
	return task->pidfd < 0 ? fail_errno(err, "open process %d", pid) : 0;
}

int launch_spawn(struct launch *l, uint64_t flags, child_main *child, struct error *err)
{
	scoped_fd int birthplace_fd = -1;
	scoped_fd int child_end = -1;

	if (compile_filters(l, err) < 0 || prepare_streams(l, err) < 0 || prepare_notify(l, err) < 0 ||
	    (!l->place && cgroup_open_birthplace(&l->cgroup, &birthplace_fd, err) < 0) ||
	    channel_open(&l->channel, &child_end, err) < 0)
		return -1;
	pid_t pid = process_spawn(flags, birthplace_fd, err);

	if (pid == 0) {
		release_fd(&l->channel);
		l->channel = child_end;
		child(l, err);
		channel_send_error(l->channel, err);
		_exit(1);
	}
	close_child_fds(l);
	if (pid < 0 || follow(&l->task, pid, err) < 0 || (l->place && l->place(l, err) < 0))
		return -1;
	return l->place ? channel_say(l->channel, MSG_PLACED, err) : 0;
}

static int write_id_maps(struct launch *l, int32_t value, int *fd, struct error *err)
{
	const struct linux_spec *os = &l->container->spec->os;

	if (userns_write_maps((pid_t)l->task.id.pid, os->uid_mappings, os->gid_mappings, err) < 0)
		return -1;
	return channel_say(l->channel, MSG_ID_MAPS_WRITTEN, err);
}

static int adopt_sibling(struct launch *l, int32_t pid, int *fd, struct error *err)
{
	siginfo_t info;

	if (pid <= 0 || waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0)
		return fail(err, "process %d is not our child", pid);
	process_reap(l->task.pidfd);
	return follow(&l->task, pid, err) < 0 ? -1 : channel_say(l->channel, MSG_ADOPTED, err);
}

/* With our rights, but in the child's mount namespace, which is the only one that it can bind from. */
static int open_as_child_sees(pid_t pid, const char *path, struct error *err)
{
	scoped_mem char *root = xformat("/proc/%d/root", pid);
	scoped_fd int root_fd = open(root, O_PATH | O_CLOEXEC);
	int fd = root_fd < 0 ? -1 : open_in_root(root_fd, path, O_PATH);

	return fd < 0 ? fail_errno(err, "open %s", path) : fd;
}

static int send_source(struct launch *l, int32_t index, int *fd, struct error *err)
{
	const struct spec *spec = l->container->spec;
	const struct mount *mount =
		index >= 0 && (size_t)index < spec->mounts.count ? &spec->mounts.items[index] : NULL;
	pid_t pid = (pid_t)l->task.id.pid;

	if (l->task.is_exec || (mount ? !(mount->kind & MOUNT_BIND) : index != SOURCE_OF_ROOT))
		return fail(err, "the container's process asked for mount %d, which is not a bind", index);
	if (mount && (mount->kind & MOUNT_IDMAP))
		*fd = mounts_open_id_mapped(mount, pid, err);
	else
		*fd = open_as_child_sees(pid, mount ? mount->source : spec->root.path, err);
	return *fd < 0 ? -1 : channel_send(l->channel, MSG_SOURCE, 0, *fd, err);
}

static int move_links(struct launch *l, int32_t value, int *fd, struct error *err)
{
	if (net_devices_move(l->task.pidfd, l->container->spec, err) < 0)
		return -1;
	return channel_say(l->channel, MSG_LINKS_MOVED, err);
}

static int place_root(struct launch *l, int32_t value, int *fd, struct error *err)
{
	scoped_fd int namespace_fd = open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC);

	if (l->task.is_exec || !host_mounts_are_shared(l->container))
		return fail(err, "the container's process asked for the host's mount namespace");
	if (namespace_fd < 0)
		return fail_errno(err, "open our mount namespace");
	if (host_mounts_attach(l->container, *fd, err) < 0)
		return -1;
	return channel_send(l->channel, MSG_ROOT_PLACED, 0, namespace_fd, err);
}

static int take_terminal(struct launch *l, int32_t value, int *fd, struct error *err)
{
	if (l->console_fd >= 0)
		return terminal_send(l->console_fd, *fd, err);
	return streams_adopt_terminal(&l->streams, take_fd(fd), err);
}

static int explain_death(struct launch *l, int32_t value, int *fd, struct error *err)
{
	const struct container *c = l->container;
	bool ended = wait_readable(l->task.pidfd, now_ms() + DEATH_TIMEOUT_MS);
	struct exit_status exit = ended ? process_reap(l->task.pidfd) : EXIT_UNKNOWN;

	if (cgroup_oom_kills(&c->state.cgroup) > l->task.earlier_oom_kills)
		return fail(
			err,
			"the container's process was OOM-killed during set-up: is the memory limit too low?");
	if (exit.signal > 0)
		return fail(err, "the container's process was killed by %s during set-up",
			    signal_name(c->arena, exit.signal));
	return fail(err,
		    "the container's process ended during set-up: does linux.seccomp allow read and write?");
}

/* All that a child may ask of us. `fd` holds what came attached, and is closed afterwards. */
static int (*const requests[])(struct launch *l, int32_t value, int *fd, struct error *err) = {
	[MSG_NEED_ID_MAPS] = write_id_maps, [MSG_BORN] = adopt_sibling,	   [MSG_NEED_SOURCE] = send_source,
	[MSG_TERMINAL] = take_terminal,	    [MSG_NEED_LINKS] = move_links, [MSG_ROOT_BUILT] = place_root,
	[MSG_LISTENER] = handover_listener, [MSG_CLOSED] = explain_death,
};

int launch_await(struct launch *l, enum message_kind kind, int *fd, struct error *err)
{
	for (;;) {
		scoped_fd int attached = -1;
		struct message message;

		if (channel_receive(l->channel, &message, &attached, err) < 0)
			return -1;
		if (message.kind == kind) {
			if (fd)
				*fd = take_fd(&attached);
			return 0;
		}
		if (message.kind >= ARRAY_SIZE(requests) || !requests[message.kind])
			return fail(err, "the container's process sent message %u out of turn", message.kind);
		if (requests[message.kind](l, message.value, &attached, err) < 0)
			return -1;
	}
}

int launch_commit(struct launch *l, struct error *err)
{
	/* Only now is the level final: a verdict may have changed it. */
	if (handover_check_level(l, err) < 0 || handover_pidfd(l, err) < 0 || supervisor_attach(l, err) < 0 ||
	    placement_hold_scope(l, err) < 0)
		return -1;
	return channel_say(l->channel, MSG_COMMITTED, err);
}

int launch_write_pid_file(const struct launch *l, struct error *err)
{
	struct arena *arena = l->container->arena;
	const char *path = l->options->pid_file, *text = arena_format(arena, "%u", l->task.id.pid);

	if (is_empty(path))
		return 0;
	const char *temporary =
		arena_format(arena, "%.*s.%s", (int)(base_name(path) - path), path, base_name(path));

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
	    wait_readable(l->task.pidfd, now_ms() + DEATH_TIMEOUT_MS))
		process_reap(l->task.pidfd);
	task_conclude_failed(l->container, &l->task, cause);
}
