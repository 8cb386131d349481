#include "session/copy_inside.h"

#include <linux/magic.h>

#include "base/file.h"
#include "session/pack.h"
#include "session/unpack.h"

static int not_a_file(const char *path, struct error *err)
{
	fail(err, "%s is not a regular file", path);
	err->errnum = EINVAL;
	return -1;
}

/* In place, as the code would write it: a file keeps its mode and its links, and needs no room for a copy. */
static int write_file(struct unpacker *u, const struct spot *spot, struct error *err)
{
	bool is_new = !file_exists(spot->dir_fd, spot->name);
	scoped_fd int fd = openat(spot->dir_fd, spot->name,
				  O_WRONLY | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, spot->mode);
	struct stat info;

	if (fd < 0 || fstat(fd, &info) < 0)
		return errno == ENXIO ? not_a_file(spot->path, err) : fail_errno(err, "write %s", spot->path);
	/* Through /proc, a link could have us write to our own memory. */
	if (!S_ISREG(info.st_mode) || is_on_filesystem(fd, PROC_SUPER_MAGIC))
		return not_a_file(spot->path, err);
	if (ftruncate(fd, 0) < 0)
		return fail_errno(err, "write %s", spot->path);
	if (unpack_bytes(u, fd, spot->path, err) == 0)
		return 0;
	if (is_new)
		unlinkat(spot->dir_fd, spot->name, 0);
	return -1;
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
