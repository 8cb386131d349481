#include "linux/procfs.h"

#include <linux/magic.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"

#define PROC_ROOT_INODE 1

int procfs_open_host(struct error *err)
{
	scoped_fd int fd = open("/proc", O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	struct stat info;

	if (fd < 0 || fstat(fd, &info) < 0)
		return fail_errno(err, "open /proc");
	if (!is_on_filesystem(fd, PROC_SUPER_MAGIC) || info.st_ino != PROC_ROOT_INODE)
		return fail(err, "/proc is not the root of a procfs");
	return take_fd(&fd);
}

int procfs_open_private(struct error *err)
{
	int fd = mount_new("proc", "proc", (struct strings){ 0 }, err);

	return fd >= 0 ? fd : procfs_open_host(err);
}

static int open_beneath(int proc_fd, const char *path, int flags)
{
	return open_resolved(proc_fd, path, flags, RESOLVE_BENEATH | RESOLVE_NO_XDEV | RESOLVE_NO_MAGICLINKS);
}

int procfs_write(int proc_fd, const char *path, const char *text)
{
	scoped_fd int fd = open_beneath(proc_fd, path, O_WRONLY);
	ssize_t written = fd < 0 ? -1 : write(fd, text, strlen(text));

	if (written == (ssize_t)strlen(text))
		return 0;
	/* These files take a value in one write, so a short one is not to be continued. */
	if (written >= 0)
		errno = EINVAL;
	return -1;
}

int procfs_read(int proc_fd, const char *path, struct buffer *text)
{
	scoped_fd int fd = open_beneath(proc_fd, path, O_RDONLY);

	return fd < 0 ? -1 : read_all(fd, MIB, text);
}
