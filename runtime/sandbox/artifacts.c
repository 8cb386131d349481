#include "sandbox/artifacts.h"

#include <linux/openat2.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/utf8.h"
#include "root/host_root.h"

#define MAX_DEPTH 16
#define MAX_VISITS (10 * MAX_ARTIFACTS)
#define STAY_INSIDE (RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS)

struct collector {
	struct arena *arena;
	int work_fd, out_fd;
	const char *out; /* the path of `out_fd` */
	struct guards guards;
	uint64_t room;
	const char *temporary; /* ours alone, as runs can share a destination */
	size_t visits;
	struct artifacts *artifacts;
};

int artifacts_open_destination(const struct container *c, const char *path, struct error *err)
{
	const char *absolute = path;

	if (absolute_path(c->arena, &absolute, err) < 0)
		return -1;
	if (guards_check_directory(c->arena, guards_find(c), trace_path(c->arena, absolute).end, err) < 0)
		return fail_while(err, "--out %s: choose another directory", path);
	make_directories(path, 0777, 0777);
	scoped_fd int fd = open_directory(AT_FDCWD, path);

	return fd < 0 || faccessat(fd, ".", W_OK, 0) < 0 ? fail_errno(err, "--out %s", path) : take_fd(&fd);
}

static int leave_out(struct collector *c, const char *path, const char *reason)
{
	*list_add(c->arena, &c->artifacts->left_out) = arena_format(c->arena, "%s: %s", path, reason);
	return 0;
}

static int leave_out_at_limit(struct collector *c, const char *path, const char *reason)
{
	c->artifacts->hit_limit = true;
	return leave_out(c, path, reason);
}

/* The destination may hold links from an earlier run with --rw, so none is followed there either. */
static int open_parent(const struct collector *c, const char *path)
{
	struct strings parts = split(c->arena, path, "/");
	int fd = open_directory(c->out_fd, ".");

	for (size_t i = 0; fd >= 0 && i + 1 < parts.count; i++) {
		scoped_fd int above_fd = fd;

		mkdirat(above_fd, parts.items[i], 0777);
		fd = open_resolved(above_fd, parts.items[i], O_RDONLY | O_DIRECTORY, STAY_INSIDE);
	}
	return fd;
}

/* A file that was private stays so. */
static int publish(const struct collector *c, const char *path, const struct buffer *data)
{
	scoped_fd int parent_fd = open_parent(c, path);
	struct stat old;

	if (parent_fd < 0)
		return -1;
	bool replaces = fstatat(parent_fd, base_name(path), &old, AT_SYMLINK_NOFOLLOW) == 0;

	return publish_file(parent_fd, base_name(path), c->temporary, replaces ? old.st_mode & 0666 : 0666,
			    data->data, data->length);
}

static int copy_file(struct collector *c, const char *path, const struct stat *info, struct error *err)
{
	struct error refusal;

	if (info->st_size == 0 && (info->st_mode & ALLPERMS) == MOUNT_POINT_MODE)
		return 0;
	if (guards_check_file(c->arena, c->guards, path_join(c->arena, c->out, path), &refusal) < 0)
		return leave_out(c, path, refusal.text);
	if (c->artifacts->copied.count == MAX_ARTIFACTS)
		return leave_out_at_limit(c, path, "there are too many files");
	/* By its length, as a sparse file or many links to one take little room in there. */
	if ((uint64_t)info->st_size > c->room)
		return leave_out_at_limit(c, path, "the files are too large");

	scoped_fd int fd =
		open_resolved(c->work_fd, path, O_RDONLY | O_NONBLOCK, STAY_INSIDE | RESOLVE_NO_XDEV);
	scoped_buffer struct buffer data = { 0 };

	if (fd < 0 || read_all(fd, c->room, &data) < 0)
		return leave_out(c, path, "it cannot be read");
	if (publish(c, path, &data) < 0)
		return errno == ELOOP || errno == ENOTDIR || errno == EISDIR
			       ? leave_out(c, path, "something else has its place in the destination")
			       : fail_errno(err, "--out: write %s", path);
	c->room -= data.length;
	*list_add(c->arena, &c->artifacts->copied) =
		(struct artifact){ path, data.length, digest_of(data.data, data.length) };
	return 0;
}

static int copy_directory(struct collector *c, const char *path, size_t depth, struct error *err);

static int copy_entry(struct collector *c, int dir_fd, const char *path, size_t depth, struct error *err)
{
	struct stat info;

	if (!same(printable(c->arena, path), path))
		return leave_out(c, printable(c->arena, path), "its name is not plain text");
	scoped_fd int fd = open_resolved(dir_fd, base_name(path), O_PATH | O_NOFOLLOW, RESOLVE_NO_XDEV);

	/* EXDEV is for a share that is still mounted. */
	if (fd < 0 || fstat(fd, &info) < 0)
		return errno == EXDEV ? 0 : leave_out(c, path, "it cannot be read");
	if (S_ISDIR(info.st_mode))
		return depth < MAX_DEPTH ? copy_directory(c, path, depth + 1, err)
					 : leave_out_at_limit(c, path, "it is too deep");
	return S_ISREG(info.st_mode) ? copy_file(c, path, &info, err)
				     : leave_out(c, path, "it is not a regular file");
}

static int copy_directory(struct collector *c, const char *path, size_t depth, struct error *err)
{
	scoped_fd int fd =
		open_resolved(c->work_fd, path, O_RDONLY | O_DIRECTORY, STAY_INSIDE | RESOLVE_NO_XDEV);
	struct strings names = { 0 };

	if (fd < 0 || list_directory(c->arena, fd, DT_UNKNOWN, &names) < 0)
		return leave_out(c, path, "it cannot be read");
	for_each(name, names) {
		/* Caches go to the home directory, which this is. And a .git or .bashrc could run on the
		 * host. */
		if (**name == '.' || same(*name, "__pycache__"))
			continue;
		if (c->visits++ >= (size_t)MAX_VISITS)
			return leave_out_at_limit(c, path, "there are too many files");
		if (copy_entry(c, fd, depth ? arena_format(c->arena, "%s/%s", path, *name) : *name, depth,
			       err) < 0)
			return -1;
	}
	return 0;
}

int artifacts_collect(const struct container *c, int work_fd, int out_fd, struct artifacts *artifacts,
		      struct error *err)
{
	struct collector collector = {
		.arena = c->arena,
		.work_fd = work_fd,
		.out_fd = out_fd,
		/* Asked again, as code with a writable share can have moved it. */
		.out = trace_path(c->arena, arena_format(c->arena, "/proc/self/fd/%d", out_fd)).end,
		.guards = guards_find(c),
		.room = c->level.limits.file_size,
		.temporary = arena_format(c->arena, ".%s", c->state.id),
		.artifacts = artifacts,
	};

	return copy_directory(&collector, ".", 0, err);
}
