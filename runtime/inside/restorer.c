#include "inside/restorer.h"

#include <sched.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "criu/job.h"
#include "inside/enter.h"
#include "linux/mount_api.h"
#include "linux/rootfs.h"
#include "root/mounts.h"

static int open_source(void *context, const struct mount *mount, struct error *err)
{
	int fd = open(mount->source, O_PATH | O_CLOEXEC);

	return fd < 0 ? fail_errno(err, "open %s", mount->source) : fd;
}

static int keep_ids(void *context, const struct mount *mount, int mount_fd, struct error *err)
{
	return 0;
}

static int bind_root(const struct container *c, struct error *err)
{
	scoped_fd int fd = open(c->state.rootfs, O_PATH | O_DIRECTORY | O_CLOEXEC);

	return fd < 0 ? fail_errno(err, "open %s", c->state.rootfs) : rootfs_bind(fd, c->spec, err);
}

/* The root may be a fresh copy of the image. Mounting it all once leaves what `create` would have made. */
static int make_mount_points(const struct container *c, struct error *err)
{
	scoped_fd int root_fd = bind_root(c, err);
	struct mounter mounter = {
		.arena = c->arena,
		.root_fd = root_fd,
		.label = c->spec->os.mount_label,
		.open_source = open_source,
		.map_ids = keep_ids,
	};

	if (root_fd < 0 || mounts_make(&mounter, c->spec, err) < 0)
		return -1;
	scoped_fd int cwd_fd = rootfs_make_path(root_fd, c->spec->process->cwd, PATH_DIRECTORY, err);

	return cwd_fd < 0 ? -1 : mount_detach(root_fd, err);
}

/* CRIU wants the root to be a mount, and not one that covers another. The host sees none of this. */
static int prepare_root(const struct container *c, struct error *err)
{
	c->spec->os.rootfs_propagation = 0;
	if (namespaces_create(CLONE_NEWNS, err) < 0 || rootfs_isolate(c->spec, err) < 0 ||
	    make_mount_points(c, err) < 0)
		return -1;
	scoped_fd int directory_fd = open_directory(AT_FDCWD, c->state.rootfs);

	if (is_mount_point(directory_fd))
		return 0;
	scoped_fd int root_fd = bind_root(c, err);

	return root_fd < 0 ? -1 : 0;
}

int restorer_main(struct launch *l, struct error *err)
{
	if (enter_begin(l, err) < 0 || prepare_root(l->container, err) < 0)
		return -1;
	for_each(joined, l->namespaces.paths)
		if (fcntl(joined->fd, F_SETFD, 0) < 0)
			return fail_errno(err, "pass a namespace to CRIU");
	return criu_become(l->restoring, err);
}
