#include "root/host_mounts.h"

#include <sched.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"
#include "linux/userns.h"

/* Holds the id of the attached mount, so that `delete` removes no other. */
#define MOUNT_FILE "host-mount"
/* STATX_MNT_ID_UNIQUE. Before Linux 6.8 we get the id that can be reused. */
#define WANT_UNIQUE_ID 0x4000U

bool host_mounts_are_shared(const struct container *c)
{
	return !spec_namespace(c->spec, CLONE_NEWNS) && !is_sandbox(&c->level) &&
	       !spec_namespace(c->spec, CLONE_NEWUSER) && is_host_root();
}

static const char *mount_id(struct arena *arena, int fd)
{
	struct statx info;

	if (statx(fd, "", AT_EMPTY_PATH, STATX_MNT_ID | WANT_UNIQUE_ID, &info) < 0)
		return NULL;
	return arena_format(arena, "%llu", info.stx_mnt_id);
}

int host_mounts_attach(const struct container *c, int tree_fd, struct error *err)
{
	const char *id = mount_id(c->arena, tree_fd);
	scoped_fd int target_fd = open(c->state.rootfs, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (!id || target_fd < 0 || create_file(c->dir_fd, MOUNT_FILE, 0600, id, strlen(id)) < 0)
		return fail_errno(err, "prepare to mount %s on the host", c->state.rootfs);
	return mount_attach(tree_fd, target_fd, err);
}

int host_mounts_enter(int root_fd, struct error *err)
{
	return fchdir(root_fd) < 0 || chroot(".") < 0 ? fail_errno(err, "chroot into the container") : 0;
}

int host_mounts_detach(const struct container *c, struct error *err)
{
	scoped_buffer struct buffer id = { 0 };

	if (read_file(c->dir_fd, MOUNT_FILE, KIB, &id) < 0)
		return 0;
	scoped_fd int fd = open(c->state.rootfs, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (!same(mount_id(c->arena, fd), id.data))
		return 0;
	/* Or a shared volume would pass the unmounting on to its source. */
	if (mount_propagate(fd, MS_SLAVE | MS_REC, err) < 0 || mount_detach(fd, err) < 0)
		return fail_while(err, "unmount %s", c->state.rootfs);
	return 0;
}
