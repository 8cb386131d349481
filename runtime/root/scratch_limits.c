#include "root/scratch_limits.h"

#include <linux/openat2.h>

#include "base/file.h"
#include "base/path.h"
#include "linux/rootfs.h"
#include "root/scratch.h"

static void keep_read_only(const struct container *c, const char *path)
{
	add_once(c->arena, &c->spec->os.readonly_paths, path);
}

/* Where the root itself is a place, only its top is writable. */
static int close_image(const struct container *c, int root_fd, struct error *err)
{
	struct strings names = { 0 };

	if (list_directory(c->arena, root_fd, DT_UNKNOWN, &names) < 0)
		return fail_errno(err, "list the container's root");
	for_each(name, names) {
		scoped_fd int fd = open_resolved(root_fd, *name, O_PATH | O_DIRECTORY,
						 RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS | RESOLVE_NO_XDEV);

		if (fd >= 0)
			*list_add(c->arena, &c->spec->os.readonly_paths) = path_join(c->arena, "/", *name);
		else if (errno != EXDEV && errno != ENOTDIR && errno != ELOOP)
			return fail_errno(err, "make /%s read-only", *name);
	}
	c->spec->root.readonly = false;
	return 0;
}

/* From the top of its place down, or the code could rename a directory on the way, and make a new one. */
static void keep_as_in_image(const struct container *c, int root_fd, const char *path)
{
	const char *real = rootfs_resolve(c->arena, root_fd, path), *place = NULL;

	for_each(other, c->state.scratch)
		if (other->device && path_is_within(real, other->path))
			place = other->path;
	if (!place || same(real, place))
		return;
	while (!same(path_parent(c->arena, real), place))
		real = path_parent(c->arena, real);
	keep_read_only(c, real);
}

/* A command on the allow-list must stay the program that the image has by that name. */
static void keep_commands(const struct container *c, int root_fd)
{
	const char *search_path = env_find(c->spec->process->env, "PATH");
	struct strings directories = split(c->arena, search_path ? search_path : "", ":");

	for_each(directory, directories)
		if (**directory == '/')
			keep_as_in_image(c, root_fd, *directory);
	for_each(command, c->level.commands.names)
		if (**command == '/')
			keep_as_in_image(c, root_fd, *command);
}

int scratch_limit_writing(const struct container *c, int root_fd, struct error *err)
{
	for_each(place, c->state.scratch) {
		if (place->device && c->state.demoted && !scratch_is_granted(c, root_fd, place))
			keep_read_only(c, place->path);
		else if (place->device && same(place->path, "/") && close_image(c, root_fd, err) < 0)
			return -1;
	}
	if (c->level.commands.applies)
		keep_commands(c, root_fd);
	return 0;
}
