/* Makes the files that a bundle's plan calls for. */
#include "base/file.h"
#include "base/path.h"
#include "linux/rootfs.h"
#include "sandbox/artifacts.h"
#include "sandbox/bundle.h"
#include "sandbox/etc.h"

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
static int hand_over(const struct bundle *b, int root_fd, const struct root_entry *entry, struct error *err)
{
	for (const char *path = entry->path; is_below_work(path); path = path_parent(b->arena, path)) {
		scoped_fd int fd = open_in_root(root_fd, path, O_RDONLY);
		bool is_file = path == entry->path && entry->kind == ENTRY_FILE;

		if (fd < 0 || (b->host_id && fchown(fd, b->host_id, b->host_id) < 0) ||
		    (is_file && fchmod(fd, MOUNT_POINT_MODE) < 0))
			return fail_errno(err, "give %s to the sandbox's user", path);
	}
	return 0;
}

static int make_etc(struct bundle *b, int dir_fd, int root_fd, struct error *err)
{
	const char *path;

	if (b->etc == ETC_IN_ROOT) {
		scoped_fd int fd = rootfs_make_path(root_fd, "/etc", PATH_DIRECTORY, err);

		return fd < 0 ? -1 : etc_build(fd, err);
	}
	if (b->etc != ETC_CACHED)
		return 0;
	mkdirat(dir_fd, "../" CACHE_DIRECTORY, 0700);
	scoped_fd int cache_fd = open_directory(dir_fd, "../" CACHE_DIRECTORY);

	if ((*list_add(b->arena, &b->held) = etc_open_cached(b->arena, cache_fd, &path, err)) < 0)
		return -1;
	if (symlinkat(arena_format(b->arena, "../" CACHE_DIRECTORY "/%s", path), dir_fd, ETC_SOURCE) < 0)
		return fail_errno(err, "link to the copy of /etc");
	return 0;
}

static int make_all(struct bundle *b, int dir_fd, struct error *err)
{
	scoped_fd int root_fd = mkdirat(dir_fd, "rootfs", 0755) < 0 ? -1 : open_directory(dir_fd, "rootfs");

	if (root_fd < 0)
		return fail_errno(err, "create the sandbox's root");
	for_each(entry, b->entries)
		if (make_entry(root_fd, entry, err) < 0 ||
		    (!entry->text && hand_over(b, root_fd, entry, err) < 0))
			return -1;
	for (const char *const *name = machine_proc_files; b->machine.has_files && *name; name++)
		if (create_file(dir_fd, *name, 0644, "", 0) < 0)
			return fail_errno(err, "create the sandbox's /proc/%s", *name);
	return make_etc(b, dir_fd, root_fd, err);
}

int bundle_populate(int dir_fd, void *context, struct error *err)
{
	mode_t old_mask = umask(022);
	int result = make_all(context, dir_fd, err);

	umask(old_mask);
	return result;
}
