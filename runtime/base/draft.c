#include "base/draft.h"

#include <stdio.h>

#include "base/fd.h"

int draft_begin(struct draft *draft, int dir_fd, const char *temporary, mode_t mode)
{
	*draft = (struct draft){ openat(dir_fd, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, mode), dir_fd,
				 temporary };
	/* Some filesystems have no unnamed files. */
	if (draft->fd < 0 && errno == EOPNOTSUPP) {
		draft->fd = openat(dir_fd, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
		draft->has_name = draft->fd >= 0;
	}
	return draft->fd < 0 ? -1 : 0;
}

static int link_as(const struct draft *draft, const char *name)
{
	scoped_mem char *unnamed = xformat("/proc/self/fd/%d", draft->fd);

	return linkat(AT_FDCWD, unnamed, draft->dir_fd, name, AT_SYMLINK_FOLLOW);
}

int draft_publish(struct draft *draft, const char *name)
{
	if (!draft->has_name && link_as(draft, name) == 0)
		return 0;
	/* Those with no unnamed files may report a full disk only at a sync. */
	if ((!draft->has_name && errno != EEXIST) || fsync(draft->fd) < 0 ||
	    (!draft->has_name && link_as(draft, draft->temporary) < 0))
		return -1;
	draft->has_name = renameat(draft->dir_fd, draft->temporary, draft->dir_fd, name) < 0;
	return draft->has_name ? -1 : 0;
}

void draft_close(struct draft *draft)
{
	int saved = errno;

	if (draft->has_name)
		unlinkat(draft->dir_fd, draft->temporary, 0);
	release_fd(&draft->fd);
	errno = saved;
}
