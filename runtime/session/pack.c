#include "session/pack.h"

#include <limits.h>
#include <linux/magic.h>
#include <poll.h>

#include "base/clock.h"
#include "base/file.h"

static int pack_as(struct wire *wire, int fd, const char *name, const char *path, unsigned depth,
		   struct error *err);

static bool can_be_copied(const struct stat *info)
{
	errno = EINVAL;
	return S_ISREG(info->st_mode) || S_ISDIR(info->st_mode);
}

int pack_open(int dir_fd, const char *path, int flags)
{
	struct stat info;

	if (fstatat(dir_fd, path, &info, flags & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0) < 0 ||
	    !can_be_copied(&info))
		return -1;
	/* It may have been swapped since. */
	scoped_fd int fd = openat(dir_fd, path, flags | O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0 || fstat(fd, &info) < 0 || !can_be_copied(&info))
		return -1;
	/* Our own entries there would show the caller's environment and memory. */
	return is_on_filesystem(fd, PROC_SUPER_MAGIC) ? -1 : take_fd(&fd);
}

static int send_pair(struct wire *wire, enum parcel_kind kind, const char *name, const char *text,
		     struct error *err)
{
	scoped_buffer struct buffer both = { 0 };

	buffer_add(&both, name, strlen(name) + 1);
	buffer_add_text(&both, text);
	return parcel_send(wire, kind, 0, both.data, both.length, err);
}

static int leave_out(struct wire *wire, const char *name, const char *path, const char *reason,
		     struct error *err)
{
	if (!wire->is_on_host)
		return send_pair(wire, PARCEL_LEFT_OUT, name, reason, err);
	wire_leave_out(wire, path, reason);
	return 0;
}

static int pack_entry(struct wire *wire, int dir_fd, const char *name, const char *path, unsigned depth,
		      struct error *err)
{
	char target[PATH_MAX] = "";

	if (readlinkat(dir_fd, name, target, sizeof(target) - 1) > 0)
		return send_pair(wire, PARCEL_LINK, name, target, err);
	if (depth > MAX_TREE_DEPTH)
		return leave_out(wire, name, path, "it is too deep", err);
	scoped_fd int fd = pack_open(dir_fd, name, O_NOFOLLOW);

	if (fd >= 0)
		return pack_as(wire, fd, name, path, depth, err);
	if (errno == EINVAL)
		return leave_out(wire, name, path, "it is not a regular file", err);
	/* What runs meanwhile can have removed it. */
	return errno == ENOENT ? 0 : fail_errno(err, "read %s", path);
}

static int pack_entries(struct wire *wire, int fd, const char *path, unsigned depth, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct strings names = { 0 };

	if (list_directory(&arena, fd, DT_UNKNOWN, &names) < 0)
		return fail_errno(err, "list %s", path);
	for_each(name, names) {
		scoped_mem char *below = xformat("%s%s%s", path, ends_with(path, "/") ? "" : "/", *name);

		if (pack_entry(wire, fd, *name, below, depth + 1, err) < 0)
			return -1;
	}
	return 0;
}

static int pack_bytes(struct wire *wire, int fd, const char *path, struct error *err)
{
	static char chunk[PARCEL_DATA_BYTES];

	wire->files++;
	while (wire_await(wire, fd, POLLIN, NO_DEADLINE, err) == 0) {
		ssize_t count = read(fd, chunk, sizeof(chunk));

		if (count <= 0)
			return count < 0 ? fail_errno(err, "read %s", path) : 0;
		wire_count(wire, chunk, (size_t)count);
		if (parcel_send(wire, PARCEL_BYTES, 0, chunk, (size_t)count, err) < 0)
			break;
	}
	return -1;
}

static int pack_as(struct wire *wire, int fd, const char *name, const char *path, unsigned depth,
		   struct error *err)
{
	struct stat info;

	if (fstat(fd, &info) < 0)
		return fail_errno(err, "read %s", path);
	bool is_directory = S_ISDIR(info.st_mode);
	uint32_t mode = is_directory || S_ISREG(info.st_mode) ? info.st_mode & ACCESSPERMS : DEFFILEMODE;

	/* No one sum stands for a tree. */
	if (is_directory)
		wire->digester = NULL;
	if (parcel_send(wire, is_directory ? PARCEL_DIRECTORY : PARCEL_FILE, mode, name, strlen(name), err) <
		    0 ||
	    (is_directory ? pack_entries(wire, fd, path, depth, err) : pack_bytes(wire, fd, path, err)) < 0)
		return -1;
	return parcel_send(wire, PARCEL_END, 0, "", 0, err);
}

int pack(struct wire *wire, int fd, const char *path, struct error *err)
{
	/* The receiver chooses the name of the top. */
	return pack_as(wire, fd, ".", path, 0, err);
}
