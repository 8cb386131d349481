#include "session/copy_inside.h"

#include <linux/magic.h>

#include "base/draft.h"
#include "base/file.h"
#include "base/hex.h"
#include "base/path.h"
#include "session/pack.h"
#include "session/unpack.h"

static int not_a_file(const char *path, struct error *err)
{
	fail(err, "%s is not a regular file", path);
	err->errnum = EINVAL;
	return -1;
}

/* Leaves `fd` at -1 if there is no such file. Opening it proves that the code may write it. */
static int open_existing(const struct spot *spot, int *fd, struct stat *info, struct error *err)
{
	*fd = openat(spot->dir_fd, spot->name, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (*fd < 0 && errno == ENOENT && !file_exists(spot->dir_fd, spot->name))
		return 0;
	/* A link to nothing yet. */
	if (*fd < 0 && errno == ENOENT)
		*fd = openat(spot->dir_fd, spot->name, O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC,
			     spot->mode);
	if (*fd < 0 || fstat(*fd, info) < 0)
		return errno == ENXIO ? not_a_file(spot->path, err) : fail_errno(err, "write %s", spot->path);
	/* Through /proc, a link could have us write to our own memory. */
	return S_ISREG(info->st_mode) && !is_on_filesystem(*fd, PROC_SUPER_MAGIC)
		       ? 0
		       : not_a_file(spot->path, err);
}

/* For a file that another cannot replace: it has other names, is a share, or is in a closed directory. */
static int write_in_place(struct unpacker *u, int fd, const char *path, struct error *err)
{
	if (ftruncate(fd, 0) < 0)
		return fail_errno(err, "write %s", path);
	return unpack_bytes(u, fd, path, err) < 0 ? fail_while(err, "the file's old contents are lost") : 0;
}

/* Whole or not at all. */
static int write_file(struct unpacker *u, const struct spot *spot, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_fd int old_fd = -1;
	struct stat old;

	if (open_existing(spot, &old_fd, &old, err) < 0)
		return -1;
	bool replaces = old_fd >= 0;
	const char *real = replaces ? resolve_path(&arena, spot->path) : spot->path;
	scoped_fd int dir_fd = open(path_parent(&arena, real), O_PATH | O_DIRECTORY | O_CLOEXEC);
	scoped_draft struct draft draft = NO_DRAFT;

	if ((replaces && (old.st_nlink > 1 || is_mount_point(old_fd))) ||
	    draft_begin(&draft, dir_fd, arena_format(&arena, ".maisbx-%s", random_hex(&arena, 8)),
			spot->mode) < 0)
		return replaces ? write_in_place(u, old_fd, spot->path, err)
				: fail_errno(err, "write %s", spot->path);
	if (unpack_bytes(u, draft.fd, spot->path, err) < 0)
		return -1;
	if ((replaces && fchmod(draft.fd, old.st_mode & ACCESSPERMS) < 0) ||
	    draft_publish(&draft, base_name(real)) < 0)
		return fail_errno(err, "write %s", spot->path);
	return 0;
}

static int receive_all(struct wire *wire, const struct copy_order *order, struct error *err)
{
	static const struct landing landing = { .write_file = write_file };

	if (unpack(&(struct unpacker){ wire, &landing }, order->path, order->name, err) < 0)
		return -1;
	return parcel_send(wire, PARCEL_END, 0, "", 0, err);
}

static int send_all(struct wire *wire, const struct copy_order *order, struct error *err)
{
	scoped_fd int program_fd = open("/proc/self/exe", O_PATH | O_CLOEXEC);
	scoped_fd int fd = pack_open(AT_FDCWD, order->path, 0);

	if (fd < 0 && errno != EINVAL)
		return fail_errno(err, "read %s", order->path);
	/* That link is the only one here that leads to a file of the host's. */
	return fd < 0 || same_file(fd, program_fd) ? not_a_file(order->path, err)
						   : pack(wire, fd, order->path, err);
}

static int serve(const struct task *task, int channel,
		 int (*act)(struct wire *wire, const struct copy_order *order, struct error *err))
{
	scoped_arena struct arena arena = { 0 };
	struct wire wire = { &arena, channel, .interrupt_fd = -1 };
	struct error err;

	/* So that the limit on a file is an error, and not our end. */
	block_signals();
	if (act(&wire, task->builtin_context, &err) == 0)
		return 0;
	parcel_send_error(&wire, &err);
	return -1;
}

int inside_receive(const struct task *task, int channel)
{
	return serve(task, channel, receive_all);
}

int inside_send(const struct task *task, int channel)
{
	return serve(task, channel, send_all);
}
