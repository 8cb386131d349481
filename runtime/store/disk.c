#include "store/disk.h"

#include <linux/loop.h>
#include <linux/mount.h>
#include <sys/file.h>
#include <sys/ioctl.h>

#include "base/clock.h"
#include "base/fd.h"
#include "base/lock.h"
#include "base/subprocess.h"
#include "linux/mount_api.h"

#define RELEASE_TIMEOUT_MS (30 * SECOND_MS)
#define MAX_TRIES 100

static bool parse_disk(const char *text, uint64_t *bytes)
{
	if (!same(text, "unlimited"))
		return parse_size(text, bytes) && *bytes <= GIB << 13;
	*bytes = DISK_WITHOUT_LIMIT;
	return true;
}

const struct quantity disk_quantity = { parse_disk, 16 * MIB, DISK_WITHOUT_LIMIT,
					"a size from 16m to 8t, or `unlimited`" };

int disk_make(struct arena *arena, const char *path, uint64_t size, struct error *err)
{
	/* Packages have many small files. A new sparse file needs no zeroing. */
	// clang-format off
	const char *args[] = { "mkfs.ext4", "-q", "-b", "4096", "-i", "8192", "-m", "0", "-O", "^resize_inode",
			       "-E", "nodiscard,lazy_itable_init,lazy_journal_init", path, NULL };
	// clang-format on
	scoped_subprocess struct subprocess mkfs = { find_program(arena, args[0]), args };
	scoped_fd int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (!mkfs.path)
		return fail(err, "mkfs.ext4 is not installed: it is in the package e2fsprogs");
	if (fd < 0 || ftruncate(fd, (off_t)size) < 0)
		return fail_errno(err, "create %s", path);
	return subprocess_check(&mkfs, err);
}

static int attach_loop(struct arena *arena, int file_fd, const char **device, struct error *err)
{
	scoped_fd int control_fd = open("/dev/loop-control", O_RDWR | O_CLOEXEC);
	const struct loop_config config = { .fd = (uint32_t)file_fd, .info.lo_flags = LO_FLAGS_AUTOCLEAR };

	if (control_fd < 0)
		return fail_errno(err, "open /dev/loop-control");
	for (int tries = 1;; tries++) {
		int number = ioctl(control_fd, LOOP_CTL_GET_FREE);

		if (number < 0)
			return fail_errno(err, "find a free loop device");
		*device = arena_format(arena, "/dev/loop%d", number);
		scoped_fd int fd = open(*device, O_RDWR | O_CLOEXEC);

		if (fd >= 0 && ioctl(fd, LOOP_CONFIGURE, &config) == 0)
			return take_fd(&fd);
		/* Someone else was quicker. */
		if ((errno != EBUSY && errno != ENXIO) || tries == MAX_TRIES)
			return fail_errno(err, "set up %s", *device);
	}
}

int disk_mount(struct arena *arena, const char *path, struct error *err)
{
	const struct mount_changes flags = { .set = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV };
	scoped_fd int file_fd = open(path, O_RDWR | O_CLOEXEC);
	const char *device = NULL;

	if (file_fd < 0)
		return fail_errno(err, "open %s", path);
	/* The loop device keeps this lock. Two on one file would destroy the filesystem. */
	if (lock_file(file_fd, LOCK_EX, now_ms() + RELEASE_TIMEOUT_MS) < 0)
		return fail(err, "%s is still mounted in another mount namespace", path);
	scoped_fd int loop_fd = attach_loop(arena, file_fd, &device, err);
	scoped_fd int fd =
		loop_fd < 0 ? -1 : mount_new("ext4", device, split(arena, "noinit_itable", ","), err);

	return fd < 0 || mount_change(fd, flags, false, err) < 0 ? -1 : take_fd(&fd);
}
