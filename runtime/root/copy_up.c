#include "root/copy_up.h"

#include <limits.h>
#include <sys/sendfile.h>

#include "base/file.h"
#include "base/syscalls.h"

#define MAX_DEPTH 200

static int copy_directory(int source_fd, int target_fd, int depth);

static int copy_file(int source_fd, int target_fd, const char *name, const struct stat *seen)
{
	scoped_fd int from =
		open_resolved(source_fd, name, O_RDONLY | O_NONBLOCK | O_NOCTTY, RESOLVE_NO_SYMLINKS);
	scoped_fd int to =
		from < 0 ? -1 : openat(target_fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	ssize_t copied = to < 0 ? -1 : 1;

	/* No further than its size when we looked, even if it has since been swapped or is growing. */
	for (off_t offset = 0; copied > 0 && offset < seen->st_size;)
		copied = sendfile(to, from, &offset, (size_t)(seen->st_size - offset));
	return copied < 0 ? -1 : 0;
}

static int copy_link(int source_fd, int target_fd, const char *name)
{
	char text[PATH_MAX] = "";

	return readlinkat(source_fd, name, text, sizeof(text) - 1) < 0 ? -1
								       : symlinkat(text, target_fd, name);
}

static int copy_subdirectory(int source_fd, int target_fd, const char *name, int depth)
{
	scoped_fd int from = open_resolved(source_fd, name, O_PATH | O_DIRECTORY, RESOLVE_NO_SYMLINKS);
	scoped_fd int to =
		from < 0 || mkdirat(target_fd, name, 0700) < 0 ? -1 : open_directory(target_fd, name);

	return to < 0 ? -1 : copy_directory(from, to, depth + 1);
}

static int copy_entry(int source_fd, int target_fd, const char *name, int depth)
{
	struct stat info;

	if (fstatat(source_fd, name, &info, AT_SYMLINK_NOFOLLOW) < 0)
		return -1;
	if (S_ISCHR(info.st_mode) || S_ISBLK(info.st_mode) || S_ISSOCK(info.st_mode))
		return 0;
	if ((S_ISREG(info.st_mode) && copy_file(source_fd, target_fd, name, &info) < 0) ||
	    (S_ISLNK(info.st_mode) && copy_link(source_fd, target_fd, name) < 0) ||
	    (S_ISDIR(info.st_mode) && copy_subdirectory(source_fd, target_fd, name, depth) < 0) ||
	    (S_ISFIFO(info.st_mode) && mkfifoat(target_fd, name, 0600) < 0))
		return -1;
	/* EINVAL is for an owner that our user namespace does not have. The copy is then ours, and must not
	 * be setuid. */
	if (fchownat(target_fd, name, info.st_uid, info.st_gid, AT_SYMLINK_NOFOLLOW) < 0) {
		if (errno != EINVAL)
			return -1;
		info.st_mode &= ~(mode_t)(S_ISUID | S_ISGID);
	}
	return S_ISLNK(info.st_mode) ? 0 : fchmodat(target_fd, name, info.st_mode & 07777, 0);
}

static int copy_directory(int source_fd, int target_fd, int depth)
{
	scoped_arena struct arena arena = { 0 };
	struct strings names = { 0 };

	errno = ELOOP;
	if (depth > MAX_DEPTH || list_directory(&arena, source_fd, DT_UNKNOWN, &names) < 0)
		return -1;
	for_each(name, names)
		if (copy_entry(source_fd, target_fd, *name, depth) < 0)
			return -1;
	return 0;
}

int copy_up(int source_fd, int target_fd, struct error *err)
{
	return copy_directory(source_fd, target_fd, 0) < 0 ? fail_errno(err, "tmpcopyup") : 0;
}
