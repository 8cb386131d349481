#include "base/purge.h"

#include <linux/openat2.h>
#include <stdio.h>

#include "base/file.h"
#include "base/hex.h"
#include "base/text.h"

/* A directory below this is moved to the top, so that neither fds nor the stack run out. */
#define MAX_DEPTH 32

/* Through the fd, as a link may take the directory's place at any time. */
static int open_up(int dir_fd, const char *name)
{
	int fd = open_resolved(dir_fd, name, O_PATH | O_DIRECTORY, RESOLVE_NO_SYMLINKS | RESOLVE_NO_XDEV);
	scoped_mem char *path = xformat("/proc/self/fd/%d", fd);

	if (fd >= 0 && geteuid() != 0)
		chmod(path, 0700);
	return fd;
}

static int remove_entry(int top_fd, int dir_fd, const char *name, int depth)
{
	if (unlinkat(dir_fd, name, 0) == 0 || errno == ENOENT)
		return 0;
	scoped_arena struct arena arena = { 0 };
	scoped_fd int fd = errno == EISDIR ? open_up(dir_fd, name) : -1;

	if (fd < 0)
		return -1;
	if (depth == MAX_DEPTH)
		return renameat(dir_fd, name, top_fd, random_hex(&arena, 16));
	while (unlinkat(dir_fd, name, AT_REMOVEDIR) < 0 && errno != ENOENT) {
		struct strings names = { 0 };

		if (errno != ENOTEMPTY || list_directory(&arena, fd, DT_UNKNOWN, &names) < 0)
			return -1;
		for_each(child, names)
			if (remove_entry(depth ? top_fd : fd, fd, *child, depth + 1) < 0)
				return -1;
	}
	return 0;
}

int purge(int dir_fd, const char *name)
{
	return remove_entry(-1, dir_fd, name, 0);
}
