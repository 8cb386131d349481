#include "launch/requests.h"

#include <sys/stat.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/file.h"
#include "launch/handover.h"
#include "linux/net_devices.h"
#include "linux/terminal.h"
#include "linux/userns.h"
#include "porter/porter.h"
#include "root/host_mounts.h"
#include "root/mounts.h"
#include "root/owners.h"
#include "root/stored.h"
#include "task/helpers.h"
#include "task/notices.h"
#include "task/prompt.h"

#define LOOK_INTERVAL_MS 500

static int write_id_maps(struct launch *l, int32_t value, int *fd, struct error *err)
{
	const struct linux_spec *os = &l->container->spec->os;

	if (userns_write_maps((pid_t)l->task.id.pid, os->uid_mappings, os->gid_mappings, err) < 0)
		return -1;
	return launch_tell(l, MSG_ID_MAPS_WRITTEN, 0, err);
}

/* By its pidfd, as the child may count pids in another namespace. */
static int adopt_sibling(struct launch *l, int32_t value, int *fd, struct error *err)
{
	pid_t pid = process_number(*fd, err);
	siginfo_t info;

	if (pid <= 0 || waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0)
		return fail(err, "process %d is not our child", pid);
	process_reap(l->task.pidfd);
	return launch_follow(&l->task, pid, err) < 0 ? -1 : launch_tell(l, MSG_ADOPTED, 0, err);
}

/* With our rights, but in the child's mount namespace, which is the only one that it can bind from. */
static int open_as_child_sees(pid_t pid, const char *path, struct error *err)
{
	scoped_mem char *root = xformat("/proc/%d/root", pid);
	scoped_fd int root_fd = open(root, O_PATH | O_CLOEXEC);
	int fd = root_fd < 0 ? -1 : open_in_root(root_fd, path, O_PATH);

	return fd < 0 ? fail_errno(err, "open %s", path) : fd;
}

/* NULL unless init may ask about it, and it is of that kind. */
static const struct mount *mount_at(const struct launch *l, int32_t index, enum mount_kind kind)
{
	const struct spec *spec = l->container->spec;

	if (l->task.is_exec || index < 0 || (size_t)index >= spec->mounts.count)
		return NULL;
	return spec->mounts.items[index].kind & kind ? &spec->mounts.items[index] : NULL;
}

static const char *source_at(const struct launch *l, int32_t index)
{
	const struct mount *mount = mount_at(l, index, MOUNT_BIND);

	if (mount || l->task.is_exec)
		return mount ? mount->source : NULL;
	return index == SOURCE_OF_ROOT	  ? l->container->spec->root.path
	       : index == SOURCE_OF_STORE ? stored_files(l->container)
					  : NULL;
}

static int send_source(struct launch *l, int32_t index, int *fd, struct error *err)
{
	const char *source = source_at(l, index);

	if (!source)
		return fail(err, "the container's process asked for mount %d, which is not a bind", index);
	*fd = open_as_child_sees((pid_t)l->task.id.pid, source, err);
	return *fd < 0 ? -1 : channel_send(l->channel, MSG_SOURCE, 0, *fd, err);
}

static int map_ids(struct launch *l, int32_t index, int *fd, struct error *err)
{
	const struct mount *mount = mount_at(l, index, MOUNT_IDMAP);

	if (!mount)
		return fail(err, "the container's process asked to id-map mount %d, which has no mapping",
			    index);
	if (mounts_map_ids(mount, *fd, (pid_t)l->task.id.pid, err) < 0) {
		if (!(mount->kind & MOUNT_IDMAP_IF_POSSIBLE))
			return -1;
		add_once(l->container->arena, &l->task.notices,
			 owners_explain_unmapped(l->container, mount, err));
	}
	return launch_tell(l, MSG_ID_MAPPED, 0, err);
}

static int note_scratch(struct launch *l, int32_t index, int *fd, struct error *err)
{
	const struct scratch_places *places = &l->container->state.scratch;
	struct stat info;

	if (l->task.is_exec || index < 0 || (size_t)index >= places->count || fstat(*fd, &info) < 0)
		return fail(err, "the container's process sent scratch space %d, which was not planned",
			    index);
	places->items[index].device = info.st_dev;
	return 0;
}

static int move_links(struct launch *l, int32_t value, int *fd, struct error *err)
{
	if (net_devices_move(l->task.pidfd, l->container->spec, err) < 0)
		return -1;
	return launch_tell(l, MSG_LINKS_MOVED, 0, err);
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

int launch_take_terminal(struct launch *l, int32_t value, int *fd, struct error *err)
{
	if (l->console_fd < 0)
		return streams_adopt_terminal(&l->task.streams, take_fd(fd), err);
	if ((helpers_for(l->container, &l->task).relay_holds_input &&
	     prompt_interpose_terminal(&l->task, fd, err) < 0) ||
	    notices_use_terminal(&l->task, *fd, err) < 0)
		return -1;
	return terminal_send(l->console_fd, *fd, err);
}

/* A sandbox level has no agent, and a listener of its own. */
static int take_listener(struct launch *l, int32_t number, int *fd, struct error *err)
{
	struct container *c = l->container;
	struct task *task = &l->task;
	int result = !is_sandbox(&c->level) ? handover_listener(l, number, fd, err)
		     : task->is_exec	    ? porter_take_listener(c, task, *fd, err)
					    : porter_start(c, task, *fd, l->network_fd, err);

	return result < 0 ? -1 : launch_tell(l, MSG_LISTENER_SENT, 0, err);
}

static int explain_death(struct launch *l, int32_t value, int *fd, struct error *err)
{
	const struct container *c = l->container;
	bool ended = wait_readable(l->task.pidfd, now_ms() + CHILD_DEATH_MS);
	struct exit_status exit = ended ? process_reap(l->task.pidfd) : EXIT_UNKNOWN;

	if (task_usage(c, &l->task).oom_kills > 0)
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
	[MSG_NEED_ID_MAPS] = write_id_maps, [MSG_BORN] = adopt_sibling,
	[MSG_NEED_SOURCE] = send_source,    [MSG_NEED_ID_MAPPING] = map_ids,
	[MSG_NEED_LINKS] = move_links,	    [MSG_TERMINAL] = launch_take_terminal,
	[MSG_ROOT_BUILT] = place_root,	    [MSG_LISTENER] = take_listener,
	[MSG_SCRATCH] = note_scratch,	    [MSG_CLOSED] = explain_death,
};

/* The container's processes can stop one that they can signal, and we would wait with the lock held. */
static bool can_be_held_up(const struct launch *l, enum message_kind kind)
{
	return l->task.is_exec || (!l->container->state.owns_pid_namespace && kind == MSG_READY);
}

/* Returns whether the channel has something to read, or -1. */
static int await_message(const struct launch *l, uint64_t deadline, struct error *err)
{
	/* The channel alone would not show the child's end while a sibling that we do not yet know holds it.
	 */
	while (wait_for_either(l->channel, l->task.pidfd,
			       deadline == NO_DEADLINE ? deadline : now_ms() + LOOK_INTERVAL_MS) < 0) {
		if (check_interrupts(err) < 0)
			return -1;
		if (process_is_stopped(l->task.pidfd) || now_ms() >= deadline)
			return fail(
				err,
				"the new process was held up as it started, as by a SIGSTOP from inside the container");
	}
	/* Its last message may have come between the looks at the two. */
	return wait_readable(l->channel, 0);
}

int launch_await(struct launch *l, enum message_kind kind, int *fd, struct error *err)
{
	uint64_t deadline = can_be_held_up(l, kind) ? now_ms() + ENTRY_TIMEOUT_MS : NO_DEADLINE;

	for (;;) {
		scoped_fd int attached = -1;
		struct message message = { .kind = MSG_CLOSED };
		int has_message = await_message(l, deadline, err);

		if (has_message < 0 ||
		    (has_message && channel_receive(l->channel, &message, &attached, err) < 0))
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

int launch_tell(struct launch *l, enum message_kind kind, int32_t value, struct error *err)
{
	if (channel_send(l->channel, kind, value, -1, err) == 0)
		return 0;
	if (err->errnum == EPIPE || err->errnum == ECONNRESET)
		launch_await(l, MSG_FAILED, NULL, err);
	return -1;
}
