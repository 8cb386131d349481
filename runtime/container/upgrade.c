#include "container/upgrade.h"

#include <limits.h>
#include <linux/magic.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hex.h"

/* Its only scratch space was a tmpfs on the working directory, whose path is in this file. */
static void find_scratch(struct container *c)
{
	scoped_buffer struct buffer path = { 0 };
	struct stat info;

	if (read_file(c->dir_fd, "workdir", PATH_MAX, &path) < 0 || path.length == 0)
		return;
	scoped_fd int root_fd = open_directory(AT_FDCWD, c->state.rootfs);
	scoped_fd int fd = open_in_root(root_fd, path.data, O_PATH);

	c->state.scratch_is_on_host = true;
	*list_add(c->arena, &c->state.scratch) = (struct scratch_place){
		arena_copy(c->arena, path.data, path.length),
		is_on_filesystem(fd, TMPFS_MAGIC) && fstat(fd, &info) == 0 ? info.st_dev : 0,
	};
}

void upgrade_state(struct container *c)
{
	if (c->state.salt)
		return;
	c->state.salt = random_hex(c->arena, 16);
	find_scratch(c);
}
