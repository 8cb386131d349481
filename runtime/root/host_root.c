#include "root/host_root.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "linux/rootfs.h"
#include "root/etc.h"

static int make_entry(int root_fd, const struct root_entry *entry, struct error *err)
{
	scoped_fd int fd =
		entry->text ? rootfs_make_parent(root_fd, entry->path, err)
			    : rootfs_make_path(root_fd, entry->path,
					       entry->kind == ENTRY_FILE ? PATH_FILE : PATH_DIRECTORY, err);
	const char *name = base_name(entry->path);
	mode_t mode = entry->kind == ENTRY_PROGRAM ? 0755 : 0644;

	if (fd < 0 || !entry->text)
		return fd < 0 ? -1 : 0;
	/* A share can have the place of a link. */
	if (entry->kind == ENTRY_LINK ? symlinkat(entry->text, fd, name) < 0 && errno != EEXIST
				      : create_file(fd, name, mode, entry->text, entry->length) < 0)
		return fail_errno(err, "create %s in the sandbox", entry->path);
	return 0;
}

static bool is_below_work(const char *path)
{
	return after_prefix(path, WORK_DIRECTORY "/");
}

/* The code can write beside a mount point in its working directory, and `--out` can tell one from a result.
 */
static int hand_over(const struct container *c, int root_fd, const struct root_entry *entry,
		     struct error *err)
{
	for (const char *path = entry->path; is_below_work(path); path = path_parent(c->arena, path)) {
		scoped_fd int fd = open_in_root(root_fd, path, O_RDONLY);
		bool is_file = path == entry->path && entry->kind == ENTRY_FILE;

		if (fd < 0 ||
		    (c->host_root->host_id && fchown(fd, c->host_root->host_id, c->host_root->host_id) < 0) ||
		    (is_file && fchmod(fd, MOUNT_POINT_MODE) < 0))
			return fail_errno(err, "give %s to the sandbox's user", path);
	}
	return 0;
}

static int make_etc(const struct container *c, int root_fd, struct error *err)
{
	const char *path;

	if (c->host_root->etc == ETC_IN_ROOT) {
		scoped_fd int fd = rootfs_make_path(root_fd, "/etc", PATH_DIRECTORY, err);

		return fd < 0 ? -1 : etc_build(fd, err);
	}
	if (c->host_root->etc != ETC_CACHED)
		return 0;
	scoped_fd int cache_fd = container_open_cache(c);

	if ((*list_add(c->arena, &c->host_root->held) = etc_open_cached(c->arena, cache_fd, &path, err)) < 0)
		return -1;
	if (symlinkat(arena_format(c->arena, "../" CACHE_DIRECTORY "/%s", path), c->dir_fd, ETC_SOURCE) < 0)
		return fail_errno(err, "link to the copy of /etc");
	return 0;
}

static int make_all(const struct container *c, struct error *err)
{
	scoped_fd int root_fd =
		mkdirat(c->dir_fd, "rootfs", 0755) < 0 ? -1 : open_directory(c->dir_fd, "rootfs");

	if (root_fd < 0)
		return fail_errno(err, "create the sandbox's root");
	for_each(entry, c->host_root->entries)
		if (make_entry(root_fd, entry, err) < 0 ||
		    (!entry->text && hand_over(c, root_fd, entry, err) < 0))
			return -1;
	for_each(name, c->host_root->files_beside)
		if (create_file(c->dir_fd, *name, 0644, "", 0) < 0)
			return fail_errno(err, "create %s in the container's state", *name);
	if (c->host_root->image && symlinkat(c->host_root->image, c->dir_fd, IMAGE_SOURCE) < 0)
		return fail_errno(err, "link to the image");
	return make_etc(c, root_fd, err);
}

void host_root_plan(struct container *c, struct strings *notices)
{
	/* An image keeps its own accounts, and account.h adds ours. */
	if (c->host_root && c->host_root->image)
		c->state.home = env_find(c->spec->process->env, "HOME");
}

int host_root_attach(struct container *c, struct strings *notices, struct error *err)
{
	if (!c->host_root)
		return 0;
	mode_t old_mask = umask(022);
	int result = make_all(c, err);

	umask(old_mask);
	return result;
}
