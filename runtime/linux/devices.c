#include "linux/devices.h"

#include <sys/sysmacros.h>

#include "base/file.h"
#include "base/path.h"
#include "linux/mount_api.h"
#include "linux/rootfs.h"

static const struct device default_devices[] = {
	{ .path = "/dev/null", .type = S_IFCHR, .major = 1, .minor = 3 },
	{ .path = "/dev/zero", .type = S_IFCHR, .major = 1, .minor = 5 },
	{ .path = "/dev/full", .type = S_IFCHR, .major = 1, .minor = 7 },
	{ .path = "/dev/random", .type = S_IFCHR, .major = 1, .minor = 8 },
	{ .path = "/dev/urandom", .type = S_IFCHR, .major = 1, .minor = 9 },
	{ .path = "/dev/tty", .type = S_IFCHR, .major = 5, .minor = 0 },
};

static const struct pair default_links[] = {
	{ "ptmx", "pts/ptmx" },		 { "fd", "/proc/self/fd" },	  { "stdin", "/proc/self/fd/0" },
	{ "stdout", "/proc/self/fd/1" }, { "stderr", "/proc/self/fd/2" }, { "core", "/proc/kcore" },
};

static bool is_device(int fd, const struct device *device)
{
	struct stat info;

	return fstat(fd, &info) == 0 && (info.st_mode & S_IFMT) == device->type &&
	       (device->type == S_IFIFO || info.st_rdev == makedev(device->major, device->minor));
}

bool is_null_device(int fd)
{
	return is_device(fd, &default_devices[0]);
}

int devices_open_null(int root_fd, int flags, struct error *err)
{
	scoped_fd int seen_fd = open_in_root(root_fd, "/dev/null", O_PATH | O_NOFOLLOW);

	if (!is_null_device(seen_fd))
		return fail(err, "the container's /dev/null is not the null device");
	if (flags == O_PATH)
		return take_fd(&seen_fd);

	scoped_fd int fd = open_in_root(root_fd, "/dev/null", flags | O_NOFOLLOW | O_NOCTTY);

	if (fd < 0)
		return fail_errno(err, "open the container's /dev/null");
	return is_null_device(fd) ? take_fd(&fd) : fail(err, "the container's /dev/null was replaced");
}

int devices_reopen_null_stdio(int root_fd, struct error *err)
{
	for (int stream = 0; stream < 3; stream++) {
		if (!is_null_device(stream))
			continue;
		scoped_fd int fd = devices_open_null(root_fd, O_RDWR, err);

		if (fd < 0)
			return -1;
		if (dup2(fd, stream) < 0)
			return fail_errno(err, "redirect fd %d", stream);
	}
	return 0;
}

static int bind_from_host(int target_fd, const struct device *device, struct error *err)
{
	scoped_fd int host_fd = open(device->path, O_PATH | O_CLOEXEC);

	if (!is_device(host_fd, device))
		return fail(err, "it cannot be made here, and the host has no such device at that path");
	return mount_bind(host_fd, target_fd, err);
}

static int make_device(int root_fd, const struct device *device, struct error *err)
{
	const char *name = base_name(device->path);
	mode_t mode = device->mode ? *device->mode & 07777 : 0666;
	scoped_fd int parent_fd = rootfs_make_parent(root_fd, device->path, err);
	struct stat info;

	if (parent_fd < 0)
		return -1;
	bool made = mknodat(parent_fd, name, device->type | mode, makedev(device->major, device->minor)) == 0;

	/* In a user namespace a node cannot be made. An empty file takes a bind of the host's. */
	if (!made && (errno != EPERM || mknodat(parent_fd, name, S_IFREG, 0) < 0) && errno != EEXIST)
		return fail_errno(err, "mknod");

	scoped_fd int fd = open_in_root(parent_fd, name, O_PATH | O_NOFOLLOW);

	if (fd < 0 || fstat(fd, &info) < 0)
		return fail_errno(err, "open it");
	if (!made && S_ISREG(info.st_mode))
		return bind_from_host(fd, device, err);
	/* A node that is already there came from one of the config's mounts, or an earlier run. */
	if (!made && (info.st_mode & S_IFMT) == device->type)
		return 0;
	if (!is_device(fd, device))
		return fail(err, "something that is not a device is in its place");
	if ((info.st_uid != device->uid || info.st_gid != device->gid) && (device->uid || device->gid) &&
	    fchownat(fd, "", device->uid, device->gid, AT_EMPTY_PATH) < 0)
		return fail_errno(err, "chown");
	return 0;
}

static int make_links(int root_fd, struct error *err)
{
	scoped_fd int dev_fd = rootfs_make_path(root_fd, "/dev", PATH_DIRECTORY, err);

	if (dev_fd < 0)
		return -1;
	/* An image's own ptmx node would belong to no devpts of ours. */
	unlinkat(dev_fd, "ptmx", 0);
	for_each_row(link, default_links) {
		if (same(link->key, "core") && !file_exists(AT_FDCWD, link->value))
			continue;
		if (symlinkat(link->value, dev_fd, link->key) < 0 && errno != EEXIST)
			return fail_errno(err, "link /dev/%s", link->key);
	}
	return 0;
}

int devices_make(int root_fd, const struct spec *spec, struct error *err)
{
	for_each(mount, spec->mounts)
		if ((mount->kind & MOUNT_BIND) && same(mount->destination, "/dev"))
			return 0;
	for_each(device, spec->os.devices)
		if (!same(device->path, "/dev/ptmx") && make_device(root_fd, device, err) < 0)
			return fail_while(err, "create the device %s", device->path);
	for_each_row(device, default_devices)
		if (make_device(root_fd, device, err) < 0)
			return fail_while(err, "create the device %s", device->path);
	return make_links(root_fd, err);
}

struct strings devices_paths(struct arena *arena, const struct spec *spec)
{
	struct strings paths = { 0 };

	for_each(device, spec->os.devices)
		*list_add(arena, &paths) = device->path;
	for_each_row(device, default_devices)
		*list_add(arena, &paths) = device->path;
	return paths;
}
