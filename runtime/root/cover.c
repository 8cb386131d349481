#include "root/cover.h"

#include "base/file.h"
#include "linux/mount_api.h"
#include "linux/rootfs.h"

/* Before Linux 6.15 a file can be bound only from a filesystem that is attached, so this one briefly is. */
static int make_file_mount(int root_fd, const char *text, const char *label, struct error *err)
{
	scoped_fd int tmpfs_fd = mount_new_tmpfs("", label, err);

	if (tmpfs_fd < 0 || mount_attach(tmpfs_fd, root_fd, err) < 0)
		return -1;
	scoped_fd int file_fd = create_file(tmpfs_fd, "file", 0644, text, strlen(text)) < 0
					? -1
					: openat(tmpfs_fd, "file", O_PATH | O_CLOEXEC);
	scoped_fd int fd = file_fd < 0 ? fail_errno(err, "write it") : mount_clone(file_fd, false, err);

	if (mount_detach(tmpfs_fd, err) < 0)
		return -1;
	return fd < 0 || mount_make_read_only(fd, err) < 0 ? -1 : take_fd(&fd);
}

int cover_file(int root_fd, const char *path, const char *text, const char *label, struct error *err)
{
	scoped_fd int target_fd = rootfs_make_path(root_fd, path, PATH_FILE, err);

	if (target_fd < 0)
		return err->errnum == EROFS || err->errnum == EACCES ? 0 : -1;
	scoped_fd int fd = make_file_mount(root_fd, text, label, err);

	return fd < 0 || mount_attach(fd, target_fd, err) < 0 ? fail_while(err, "%s", path) : 0;
}
