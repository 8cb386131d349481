#include "root/masks.h"

#include "base/file.h"
#include "base/syscalls.h"
#include "linux/devices.h"
#include "linux/mount_api.h"

/* Leaves -1 for a path that is not there: the lists name files that some kernels lack. */
static int open_if_present(int root_fd, const char *path, int *fd, struct error *err)
{
	*fd = open_in_root(root_fd, path, O_PATH);
	return *fd >= 0 || errno == ENOENT || errno == ENOTDIR ? 0 : fail_errno(err, "open it");
}

static int make_read_only(int root_fd, const char *path, struct error *err)
{
	scoped_fd int target_fd = -1;

	if (open_if_present(root_fd, path, &target_fd, err) < 0)
		return -1;
	if (target_fd < 0)
		return 0;
	/* Paths start beneath a mount that is placed on the root, so it would protect nothing. */
	if (same_file(target_fd, root_fd))
		return mount_make_read_only(root_fd, err);

	scoped_fd int fd = mount_clone(target_fd, true, err);

	return fd < 0 || mount_make_read_only(fd, err) < 0 ? -1 : mount_attach(fd, target_fd, err);
}

/* One empty tmpfs serves every directory, since each filesystem is slow to tear down. */
static int mask_directory(int target_fd, const char *label, int *empty_fd, struct error *err)
{
	if (*empty_fd >= 0)
		return mount_bind(*empty_fd, target_fd, err);
	*empty_fd = mount_new_tmpfs("ro", label, err);
	if (*empty_fd < 0 || mount_make_read_only(*empty_fd, err) < 0)
		return -1;
	return mount_attach(*empty_fd, target_fd, err);
}

static int mask(int root_fd, const char *path, const char *label, int *empty_fd, struct error *err)
{
	scoped_fd int target_fd = -1;
	struct stat info;

	if (open_if_present(root_fd, path, &target_fd, err) < 0)
		return -1;
	if (target_fd < 0)
		return 0;
	if (same_file(target_fd, root_fd))
		return fail(err, "it leads to the root itself");
	if (fstat(target_fd, &info) == 0 && S_ISDIR(info.st_mode))
		return mask_directory(target_fd, label, empty_fd, err);

	scoped_fd int null_fd = devices_open_null(root_fd, O_PATH, err);

	return null_fd < 0 ? -1 : mount_bind(null_fd, target_fd, err);
}

int masks_apply(int root_fd, const struct spec *spec, struct error *err)
{
	scoped_fd int empty_fd = -1;

	for_each(path, spec->os.readonly_paths)
		if (make_read_only(root_fd, *path, err) < 0)
			return fail_while(err, "make %s read-only", *path);
	for_each(path, spec->os.masked_paths)
		if (mask(root_fd, *path, spec->os.mount_label, &empty_fd, err) < 0)
			return fail_while(err, "mask %s", *path);
	return 0;
}
