#include "inside/join.h"

#include <sched.h>

#include "base/file.h"
#include "inside/enter.h"
#include "linux/credentials.h"
#include "linux/devices.h"
#include "linux/procfs.h"
#include "linux/userns.h"
#include "root/host_mounts.h"
#include "root/owners.h"
#include "root/scratch_files.h"

static int join_namespaces(const struct container *c, struct error *err)
{
	bool shares_mounts = host_mounts_are_shared(c);
	scoped_fd int root_fd = shares_mounts ? container_open_root(c, err) : -1;

	if (shares_mounts && root_fd < 0)
		return -1;
	if (setns(c->pidfd, (int)c->state.namespaces) < 0)
		return fail_errno(err, "join the container's namespaces");
	return shares_mounts ? host_mounts_enter(root_fd, err) : 0;
}

/* Before the sibling is born: a process that the container can see must hold nothing of the host's. */
static int join_container(struct launch *l, bool *groups_are_fixed, struct error *err)
{
	const struct container *c = l->container;
	scoped_fd int proc_fd = procfs_open_private(err);

	if (proc_fd < 0 || enter_set_labels(l, proc_fd, err) < 0)
		return -1;
	if (join_namespaces(c, err) < 0)
		return -1;
	*groups_are_fixed = credentials_groups_are_fixed(proc_fd);
	if ((c->state.namespaces & CLONE_NEWUSER) && userns_take_ids(c->spec, err) < 0)
		return -1;
	scoped_fd int root_fd = open_directory(AT_FDCWD, "/");

	if (scratch_give_new_files(c, root_fd, err) < 0 ||
	    owners_borrow_root(c, &l->task.process->user, proc_fd, groups_are_fixed, err) < 0)
		return -1;
	release_fd(&root_fd);
	release_fd(&proc_fd);
	return enter_close_host_fds(l, err);
}

static int start_session(struct launch *l, struct error *err)
{
	scoped_fd int root_fd = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);

	reset_signals();
	if (root_fd < 0)
		return fail_errno(err, "open the container's root");
	if (!l->task.process->terminal && devices_reopen_null_stdio(root_fd, err) < 0)
		return -1;
	return enter_session(l, root_fd, err);
}

int exec_main(struct launch *l, struct error *err)
{
	bool groups_are_fixed;
	const char *program;

	// clang-format off
	if (enter_begin(l, err) < 0 ||
	    join_container(l, &groups_are_fixed, err) < 0 ||
	    enter_as_sibling(l, 0, err) < 0 ||
	    start_session(l, err) < 0 ||
	    enter_confine(l, groups_are_fixed, &program, err) < 0 ||
	    channel_say(l->channel, MSG_READY, err) < 0 ||
	    channel_expect(l->channel, MSG_COMMITTED, NULL, NULL, err) < 0)
		return -1;
	// clang-format on
	return enter_program(l, program, err);
}
