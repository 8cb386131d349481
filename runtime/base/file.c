#include "base/file.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>

#include "base/draft.h"
#include "base/path.h"
#include "base/syscalls.h"
#include "base/text.h"

/* As in the kernel. */
#define MAX_LINKS 40

int open_resolved(int dir_fd, const char *path, int flags, uint64_t resolve)
{
	struct open_how how = { .flags = (unsigned)(flags | O_CLOEXEC), .resolve = resolve };
	int fd, tries = 128;

	/* EAGAIN: a rename or a mount somewhere kept the kernel from vouching for a "..". */
	do
		fd = sys_openat2(dir_fd, path, &how);
	while (fd < 0 && errno == EAGAIN && --tries > 0);
	return fd;
}

int open_in_root(int root_fd, const char *path, int flags)
{
	return open_resolved(root_fd, path, flags, RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS);
}

int open_directory(int dir_fd, const char *path)
{
	return openat(dir_fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

int read_file(int dir_fd, const char *path, size_t limit, struct buffer *out)
{
	scoped_fd int fd = openat(dir_fd, path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	return fd < 0 ? -1 : read_all(fd, limit, out);
}

int read_input(int dir_fd, const char *path, size_t limit, struct buffer *out)
{
	return same(path, "-") ? read_all(STDIN_FILENO, limit, out) : read_file(dir_fd, path, limit, out);
}

static int open_regular(int root_fd, const char *path, int flags)
{
	scoped_fd int fd = open_in_root(root_fd, path, flags);
	struct stat info;

	if (fd < 0 || fstat(fd, &info) < 0)
		return -1;
	if (!S_ISREG(info.st_mode)) {
		errno = S_ISDIR(info.st_mode) ? EISDIR : EINVAL;
		return -1;
	}
	return take_fd(&fd);
}

int read_regular_file_in_root(int root_fd, const char *path, size_t limit, struct buffer *out)
{
	/* Opening a device can be an action in itself, so look first. The second check covers a swap. */
	scoped_fd int seen = open_regular(root_fd, path, O_PATH);
	scoped_fd int fd = seen < 0 ? -1 : open_regular(root_fd, path, O_RDONLY | O_NONBLOCK | O_NOCTTY);

	return fd < 0 ? -1 : read_all(fd, limit, out);
}

/* Fails with the errno of whatever went wrong before. */
static int abandon(int dir_fd, const char *path)
{
	int cause = errno;

	unlinkat(dir_fd, path, 0);
	errno = cause;
	return -1;
}

int create_file(int dir_fd, const char *path, mode_t mode, const void *data, size_t length)
{
	scoped_fd int fd = openat(dir_fd, path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);

	if (fd < 0)
		return -1;
	return write_all(fd, data, length) < 0 ? abandon(dir_fd, path) : 0;
}

int replace_file(int dir_fd, const char *path, const char *temporary, mode_t mode, const void *data,
		 size_t length)
{
	int created = create_file(dir_fd, temporary, mode, data, length);

	/* A writer that was killed can have left its temporary file. */
	if (created < 0 && errno == EEXIST && unlinkat(dir_fd, temporary, 0) == 0)
		created = create_file(dir_fd, temporary, mode, data, length);
	if (created < 0)
		return -1;
	return renameat(dir_fd, temporary, dir_fd, path) < 0 ? abandon(dir_fd, temporary) : 0;
}

int publish_file(int dir_fd, const char *name, const char *temporary, mode_t mode, const void *data,
		 size_t length)
{
	scoped_draft struct draft draft = NO_DRAFT;

	if (draft_begin(&draft, dir_fd, temporary, mode) < 0 || write_all(draft.fd, data, length) < 0)
		return -1;
	return draft_publish(&draft, name);
}

bool file_exists(int dir_fd, const char *path)
{
	struct stat info;

	return fstatat(dir_fd, path, &info, AT_SYMLINK_NOFOLLOW) == 0;
}

bool same_file(int a_fd, int b_fd)
{
	struct stat a, b;

	return fstat(a_fd, &a) == 0 && fstat(b_fd, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_mount_point(int fd)
{
	struct statx info;

	return statx(fd, "", AT_EMPTY_PATH, 0, &info) == 0 && (info.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

bool is_on_filesystem(int fd, unsigned long magic)
{
	struct statfs info;

	return fstatfs(fd, &info) == 0 && (unsigned long)info.f_type == magic;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

int list_directory(struct arena *arena, int dir_fd, unsigned char type, struct strings *names)
{
	scoped_fd int fd = open_directory(dir_fd, ".");
	DIR *directory = fd < 0 ? NULL : fdopendir(fd);
	const struct dirent *entry;

	if (!directory)
		return -1;
	take_fd(&fd);
	while ((errno = 0, entry = readdir(directory)))
		if (!same(entry->d_name, ".") && !same(entry->d_name, "..") &&
		    (type == DT_UNKNOWN || entry->d_type == type))
			*list_add(arena, names) = arena_format(arena, "%s", entry->d_name);
	int cause = errno;

	closedir(directory);
	if (names->count > 1)
		qsort(names->items, names->count, sizeof(*names->items), compare_names);
	errno = cause;
	return cause ? -1 : 0;
}

struct strings find_matches(struct arena *arena, const char *pattern)
{
	struct strings paths = { 0 };
	glob_t found;

	if (glob(pattern, 0, NULL, &found) == 0)
		for (size_t i = 0; i < found.gl_pathc; i++)
			*list_add(arena, &paths) = arena_format(arena, "%s", found.gl_pathv[i]);
	globfree(&found);
	return paths;
}

int remove_tree(int dir_fd, const char *name)
{
	if (unlinkat(dir_fd, name, 0) == 0 || errno == ENOENT)
		return 0;
	if (errno != EISDIR)
		return -1;

	scoped_arena struct arena arena = { 0 };
	scoped_fd int fd =
		open_resolved(dir_fd, name, O_PATH | O_DIRECTORY, RESOLVE_NO_SYMLINKS | RESOLVE_NO_XDEV);
	struct strings children = { 0 };

	if (fd < 0 || list_directory(&arena, fd, DT_UNKNOWN, &children) < 0)
		return -1;
	for_each(child, children)
		if (remove_tree(fd, *child) < 0)
			return -1;
	return unlinkat(dir_fd, name, AT_REMOVEDIR);
}

int make_directories(const char *path, mode_t above_mode, mode_t mode)
{
	scoped_mem char *partial = xformat("%s", path);

	for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(partial, above_mode) < 0 && errno != EEXIST)
			return -1;
		*slash = '/';
	}
	return mkdir(path, mode) < 0 && errno != EEXIST ? -1 : 0;
}

int open_private_directory(const char *path, bool create, struct error *err)
{
	scoped_fd int fd = open_directory(AT_FDCWD, path);
	struct stat info;

	if (fd < 0 && errno == ENOENT && create && make_directories(path, 0755, 0700) == 0)
		fd = open_directory(AT_FDCWD, path);
	if (fd < 0 || fstat(fd, &info) < 0)
		return fail_errno(err, "open %s", path);
	if (info.st_uid != geteuid())
		return fail(err, "%s belongs to another user (uid %u)", path, info.st_uid);
	if (info.st_mode & (S_IWGRP | S_IWOTH))
		return fail(err, "%s can be written by other users: chmod it to 700", path);
	return take_fd(&fd);
}

int absolute_path(struct arena *arena, const char **path, struct error *err)
{
	scoped_mem char *cwd = (*path)[0] == '/' ? xformat("/") : getcwd(NULL, 0);

	if (!cwd)
		return fail_errno(err, "find the working directory");
	*path = path_join(arena, cwd, *path);
	return 0;
}

const char *resolve_path(struct arena *arena, const char *path)
{
	scoped_mem char *real = realpath(path, NULL);

	return real ? arena_format(arena, "%s", real) : path;
}

const char *read_link(struct arena *arena, const char *path)
{
	char text[PATH_MAX];
	ssize_t length = readlink(path, text, sizeof(text));

	return length > 0 ? arena_copy(arena, text, (size_t)length) : NULL;
}

static void trace_from_end(struct arena *arena, struct route *route, const char *path)
{
	struct strings parts = split(arena, path, "/");

	if (path[0] == '/')
		route->end = "/";
	for_each(part, parts) {
		const char *next = path_normalise(arena, arena_format(arena, "%s/%s", route->end, *part));
		const char *text = route->links.count < MAX_LINKS ? read_link(arena, next) : NULL;

		if (text) {
			*list_add(arena, &route->links) = next;
			trace_from_end(arena, route, text);
		} else {
			route->end = *list_add(arena, &route->steps) = next;
		}
	}
}

struct route trace_path(struct arena *arena, const char *path)
{
	struct route route = { .end = "/" };

	trace_from_end(arena, &route, path);
	return route;
}
