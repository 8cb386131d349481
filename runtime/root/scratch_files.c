#include "root/scratch_files.h"

#include <linux/capability.h>
#include <linux/openat2.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "linux/userns.h"
#include "root/scratch.h"

/* Each file costs every start some time. Those past these limits can be read, but not changed. */
#define MAX_IMAGE_FILES 5000
#define MAX_COPIED_BYTES (16 * MIB)
/* The scratch space holds fewer. */
#define MAX_NEW_FILES 100000

struct gift {
	const struct user *user;
	const struct timespec *since; /* NULL for root's files of any age */
	bool is_of_root;	      /* whose directories and links stay the image's */
	int files_left;
	uint64_t bytes_left;
};

static bool is_wanted(const struct gift *gift, const struct stat *info)
{
	if (!gift->since)
		return info->st_uid == 0 && (!gift->is_of_root || S_ISREG(info->st_mode));
	return info->st_ctim.tv_sec != gift->since->tv_sec ? info->st_ctim.tv_sec > gift->since->tv_sec
							   : info->st_ctim.tv_nsec >= gift->since->tv_nsec;
}

/* No mount is entered and no symlink followed, and a hard link cannot lead out of the scratch space. */
static int open_below(int dir_fd, const char *path)
{
	return open_resolved(dir_fd, path, O_PATH | O_NOFOLLOW,
			     RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS | RESOLVE_NO_XDEV);
}

/* Returns whether it is a directory to go into, or -1. The container can change it under us. */
static int give_file(struct gift *gift, int dir_fd, const char *name)
{
	scoped_fd int fd = open_below(dir_fd, name);
	struct stat info;

	if (fstat(fd, &info) < 0 || !is_wanted(gift, &info))
		return false;
	uint64_t bytes = S_ISREG(info.st_mode) ? (uint64_t)info.st_size : 0;

	if (info.st_uid != gift->user->uid && bytes <= gift->bytes_left) {
		gift->bytes_left -= bytes;
		if (fchownat(fd, "", gift->user->uid, gift->user->gid, AT_EMPTY_PATH) < 0 &&
		    errno != ENOSPC && errno != ENOENT && errno != EOVERFLOW)
			return -1;
	}
	return S_ISDIR(info.st_mode);
}

/* Those nearest the top come first, so that a project's own files come before its node_modules. */
static int give_tree(struct gift *gift, int top_fd)
{
	scoped_arena struct arena arena = { 0 };
	struct strings queue = strings_from(&arena, (const char *[]){ ".", NULL });

	for (size_t next = 0; next < queue.count && gift->files_left > 0; next++) {
		scoped_fd int dir_fd = open_below(top_fd, queue.items[next]);
		struct strings names = { 0 };

		list_directory(&arena, dir_fd, DT_UNKNOWN, &names);
		for (size_t i = 0; i < names.count && gift->files_left-- > 0; i++) {
			int is_directory = give_file(gift, dir_fd, names.items[i]);

			if (is_directory < 0)
				return -1;
			const char *path = is_directory ? arena_format(&arena, "%s/%s", queue.items[next],
								       names.items[i])
							: NULL;

			if (path)
				*list_add(&arena, &queue) = path;
		}
	}
	return 0;
}

static bool can_write_anywhere(const struct process *process)
{
	return process->capabilities && (process->capabilities->effective & CAPABILITY(CAP_DAC_OVERRIDE)) &&
	       process->user.uid == 0;
}

static int give_top(const struct container *c, const char *path, int place_fd)
{
	const struct user *user = &c->spec->process->user;
	scoped_fd int fd = openat(place_fd, ".", O_RDONLY | O_CLOEXEC);
	struct stat info;

	if (same(base_name(path), "tmp") || same(path, "/"))
		return fchmod(fd, 01777);
	if (c->state.borrows_root || can_write_anywhere(c->spec->process))
		return 0;
	return fstat(fd, &info) < 0 || fchown(fd, user->uid, user->gid) < 0
		       ? -1
		       : fchmod(fd, (info.st_mode & 07777) | S_IRWXU);
}

int scratch_give_image_files(const struct container *c, int root_fd, struct error *err)
{
	const struct user *user = &c->spec->process->user;
	struct gift gift = { user, .bytes_left = is_host_root() ? UINT64_MAX : MAX_COPIED_BYTES };

	for_each(place, c->state.scratch) {
		scoped_fd int fd = scratch_open(root_fd, place);

		gift.is_of_root = same(place->path, "/");
		gift.files_left = user->stands_for_root && !c->state.borrows_root ? MAX_IMAGE_FILES : 0;
		if (fd >= 0 && (give_top(c, place->path, fd) < 0 || give_tree(&gift, fd) < 0))
			return fail_errno(err, "give %s to the container's user", place->path);
	}
	return 0;
}

int scratch_give_new_files(const struct container *c, int root_fd, struct error *err)
{
	struct gift gift = { &c->spec->process->user, &c->config_saved, false, MAX_NEW_FILES, UINT64_MAX };

	if (c->state.borrows_root || can_write_anywhere(c->spec->process))
		return 0;
	for_each(place, c->state.scratch) {
		scoped_fd int fd = scratch_open(root_fd, place);

		if (fd >= 0 && give_tree(&gift, fd) < 0)
			return fail_errno(err, "give the new files in %s to the container's user",
					  place->path);
	}
	return 0;
}
