#include "linux/rootfs.h"

#include <limits.h>

#include "base/file.h"
#include "base/path.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"

#define MAX_DANGLING_LINKS 40

static int set_propagation(const char *path, uint64_t flags, struct error *err)
{
	scoped_fd int fd = open(path, O_PATH | O_CLOEXEC);

	if (mount_propagate(fd, flags, err) < 0)
		return fail_while(err, "set the propagation of %s", path);
	return 0;
}

int rootfs_isolate(const struct spec *spec, struct error *err)
{
	uint64_t asked = spec->os.rootfs_propagation;

	/* Sharing is kept so that a volume can pass mounts to the host. An unbindable tree could give us
	 * nothing. */
	if (asked & MS_SHARED)
		return set_propagation("/", asked, err);
	return set_propagation("/", MS_REC | (asked == (MS_PRIVATE | MS_REC) ? MS_PRIVATE : MS_SLAVE), err);
}

/* A shared mount under the root would pass our mounts to the host, and pivot_root refuses one. */
static int unshare_enclosing_mount(int directory_fd, struct error *err)
{
	scoped_fd int fd = fcntl(directory_fd, F_DUPFD_CLOEXEC, 0);

	/* EINVAL says that this is not the top of its mount. */
	while (sys_mount_setattr(fd, 0, &(struct mount_attr){ .propagation = MS_SLAVE }) < 0) {
		scoped_fd int parent_fd = errno == EINVAL ? openat(fd, "..", O_PATH | O_CLOEXEC) : -1;

		if (parent_fd < 0 || same_file(fd, parent_fd))
			return fail_errno(err, "stop sharing the mount that holds it");
		release_fd(&fd);
		fd = take_fd(&parent_fd);
	}
	return 0;
}

int rootfs_bind(int directory_fd, const struct spec *spec, struct error *err)
{
	if ((spec->os.rootfs_propagation & MS_SHARED) && unshare_enclosing_mount(directory_fd, err) < 0)
		return -1;

	scoped_fd int fd = mount_clone(directory_fd, true, err);

	return fd < 0 || mount_attach(fd, directory_fd, err) < 0 ? -1 : take_fd(&fd);
}

static int make_path(int root_fd, const char *dirty_path, enum path_kind kind, int *links_left)
{
	scoped_arena struct arena arena = { 0 };
	const char *path = path_join(&arena, "/", dirty_path), *name = base_name(path);
	int fd = open_in_root(root_fd, path, O_PATH);

	if (fd >= 0 || errno != ENOENT || is_empty(name))
		return fd;

	const char *parent = path_parent(&arena, path);
	scoped_fd int parent_fd = make_path(root_fd, parent, PATH_DIRECTORY, links_left);
	char *link = arena_alloc(&arena, PATH_MAX);

	if (parent_fd < 0)
		return -1;
	if (readlinkat(parent_fd, name, link, PATH_MAX - 1) > 0) {
		errno = ELOOP;
		return --*links_left < 0
			       ? -1
			       : make_path(root_fd, path_join(&arena, parent, link), kind, links_left);
	}
	/* Another container that shares the root may have just made it. */
	if ((kind == PATH_FILE ? mknodat(parent_fd, name, S_IFREG | 0644, 0)
			       : mkdirat(parent_fd, name, 0755)) < 0 &&
	    errno != EEXIST)
		return -1;
	return open_in_root(root_fd, path, O_PATH);
}

int rootfs_make_path(int root_fd, const char *path, enum path_kind kind, struct error *err)
{
	int links_left = MAX_DANGLING_LINKS;
	int fd = make_path(root_fd, path, kind, &links_left);

	return fd < 0 ? fail_errno(err, "create %s in the container", path) : fd;
}

int rootfs_make_parent(int root_fd, const char *path, struct error *err)
{
	scoped_arena struct arena arena = { 0 };

	return rootfs_make_path(root_fd, path_parent(&arena, path), PATH_DIRECTORY, err);
}

static const char *resolve(struct arena *arena, int root_fd, const char *path, int *links_left)
{
	const char *real = "/";
	struct strings names = split(arena, path, "/");

	for_each(name, names) {
		const char *next = path_normalise(arena, path_join(arena, real, *name));
		scoped_fd int fd = open_in_root(root_fd, next, O_PATH | O_NOFOLLOW);
		char link[PATH_MAX] = "";

		if (readlinkat(fd, "", link, sizeof(link) - 1) > 0 && --*links_left >= 0)
			next = resolve(arena, root_fd, path_join(arena, real, link), links_left);
		real = next;
	}
	return real;
}

const char *rootfs_resolve(struct arena *arena, int root_fd, const char *path)
{
	return resolve(arena, root_fd, path, &(int){ MAX_DANGLING_LINKS });
}

static int pivot(struct error *err)
{
	scoped_fd int old_root_fd = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);

	/* This stacks the old root on the new one, so it needs no directory of its own. */
	if (old_root_fd < 0 || sys_pivot_root(".", ".") < 0 || fchdir(old_root_fd) < 0)
		return fail_errno(err, "pivot_root");
	/* Or detaching it would unmount on the host too. */
	if (set_propagation(".", MS_SLAVE | MS_REC, err) < 0)
		return -1;
	return sys_umount(".") < 0 ? fail_errno(err, "detach the old root") : 0;
}

/* For a host whose own root is a ramfs, where pivot_root cannot work. */
static int move_root(int root_fd, struct error *err)
{
	scoped_fd int old_root_fd = open("/", O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (set_propagation("/", MS_SLAVE | MS_REC, err) < 0)
		return -1;
	/* While the host's are in the namespace, the kernel lets a container mount fresh, unmasked ones. */
	if (sys_umount("/proc") < 0 || (sys_umount("/sys") < 0 && errno != EINVAL))
		return fail_errno(err, "detach the host's /proc and /sys");
	if (mount_attach(root_fd, old_root_fd, err) < 0)
		return -1;
	return chroot(".") < 0 ? fail_errno(err, "chroot") : 0;
}

int rootfs_enter(int root_fd, bool no_pivot, struct error *err)
{
	if (fchdir(root_fd) < 0)
		return fail_errno(err, "enter the root filesystem");
	if ((no_pivot ? move_root(root_fd, err) : pivot(err)) < 0)
		return -1;
	if (chdir("/") < 0)
		return fail_errno(err, "chdir to /");
	return 0;
}

int rootfs_propagate(const struct spec *spec, struct error *err)
{
	uint64_t propagation = spec->os.rootfs_propagation;

	return propagation & (MS_SHARED | MS_SLAVE) ? set_propagation("/", propagation, err) : 0;
}

int rootfs_finish(int root_fd, const struct spec *spec, struct error *err)
{
	uint64_t propagation = spec->os.rootfs_propagation;

	if (spec->root.readonly && mount_make_read_only(root_fd, err) < 0)
		return fail_while(err, "make the root read-only");
	/* An unbindable root would have refused the masks. */
	return propagation & MS_UNBINDABLE || propagation == MS_PRIVATE
		       ? set_propagation("/", propagation, err)
		       : 0;
}
