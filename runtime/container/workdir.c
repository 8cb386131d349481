#include "container/workdir.h"

#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <sched.h>
#include <sys/vfs.h>

#include "base/file.h"
#include "base/path.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"
#include "linux/userns.h"

/* Holds the directory's path inside the root, as `delete` may find no config. */
#define WORKDIR_FILE "workdir"
#define MAX_FILES 65536
#define MAX_DEPTH 64
#define RESOLVE_PLAINLY (RESOLVE_IN_ROOT | RESOLVE_NO_SYMLINKS)

/* By now the spec says read-only either way, and a level never adds to what the config itself allows. */
static bool config_allows_writing(const struct container *c)
{
	struct json *config;
	struct spec *spec;
	struct error err;

	return json_parse(c->arena, c->config_text.data, c->config_text.length, &config, &err) == 0 &&
	       spec_decode(config, &spec, &err) == 0 && !spec->root.readonly;
}

static bool is_wanted(const struct container *c, const char *path)
{
	if (!c->level.read_only_root || same(path, "/") || spec_namespace(c->spec, CLONE_NEWUSER) ||
	    !is_host_root())
		return false;
	for_each(mount, c->spec->mounts)
		if (path_is_within(path, path_join(c->arena, "/", mount->destination)))
			return false;
	return config_allows_writing(c);
}

/* Engines mount one for each container. Any other root may be shared, and the tmpfs would be too. */
static bool is_own_overlay(int root_fd)
{
	struct statx info;

	return is_on_filesystem(root_fd, OVERLAYFS_SUPER_MAGIC) &&
	       statx(root_fd, "", AT_EMPTY_PATH, 0, &info) == 0 &&
	       (info.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

static int open_if_empty(const struct container *c, const char *path)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, c->state.rootfs);
	struct strings names = { 0 };

	if (root_fd < 0 || !is_own_overlay(root_fd))
		return -1;
	scoped_fd int fd =
		open_resolved(root_fd, path, O_RDONLY | O_DIRECTORY, RESOLVE_PLAINLY | RESOLVE_NO_XDEV);

	if (fd < 0 || list_directory(c->arena, fd, DT_UNKNOWN, &names) < 0 || names.count > 0)
		return -1;
	return take_fd(&fd);
}

static const char *size_option(const struct container *c)
{
	return arena_format(c->arena, "size=%" PRIu64, c->level.limits.file_size);
}

int workdir_attach(const struct container *c, struct error *err)
{
	const struct process *process = c->spec->process;
	const char *path = path_normalise(c->arena, process->cwd);
	scoped_fd int target_fd = is_wanted(c, path) ? open_if_empty(c, path) : -1;

	if (target_fd < 0)
		return 0;
	if (create_file(c->dir_fd, WORKDIR_FILE, 0600, path, strlen(path)) < 0)
		return fail_errno(err, "create " WORKDIR_FILE " in the container's state");

	const char *options = arena_format(c->arena, "%s,nr_inodes=%d,mode=755,uid=%u,gid=%u", size_option(c),
					   MAX_FILES, process->user.uid, process->user.gid);
	struct mount_changes flags = { .set = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV };
	scoped_fd int fd = mount_new_tmpfs(options, c->spec->os.mount_label, err);

	if (fd < 0 || mount_change(fd, flags, false, err) < 0 || mount_attach(fd, target_fd, err) < 0)
		return fail_while(err, "mount a tmpfs on the working directory %s", path);
	return 0;
}

static int workdir_open(const struct container *c)
{
	scoped_buffer struct buffer path = { 0 };

	if (read_file(c->dir_fd, WORKDIR_FILE, PATH_MAX, &path) < 0 || path.length == 0)
		return -1;
	scoped_fd int root_fd = open_directory(AT_FDCWD, c->state.rootfs);
	scoped_fd int fd = open_resolved(root_fd, path.data, O_PATH | O_DIRECTORY, RESOLVE_PLAINLY);

	return fd >= 0 && is_on_filesystem(fd, TMPFS_MAGIC) ? take_fd(&fd) : -1;
}

void workdir_add_to_spec(const struct container *c)
{
	scoped_fd int fd = workdir_open(c);
	struct statfs info;

	if (fd >= 0 && fstatfs(fd, &info) == 0)
		*list_add(c->arena, &c->spec->mounts) = (struct mount){
			.destination = c->spec->process->cwd,
			.type = "tmpfs",
			.size = info.f_blocks * (uint64_t)info.f_bsize,
		};
}

int workdir_resize(const struct container *c, struct error *err)
{
	scoped_fd int fd = workdir_open(c);

	if (fd >= 0 && mount_set_option(fd, size_option(c), err) < 0)
		return fail_while(err, "resize the working directory");
	return 0;
}

/*
 * The container can change the tree under us, so what has gone is passed over, and the walk is bounded. It
 * follows no symlink and enters no mount, and a hard link cannot lead out of the tmpfs.
 */
static int hand_over(int dir_fd, const struct user *user, int depth, int *visits_left)
{
	scoped_arena struct arena arena = { 0 };
	struct strings names = { 0 };

	if (depth > MAX_DEPTH || list_directory(&arena, dir_fd, DT_UNKNOWN, &names) < 0)
		return 0;
	for_each(name, names) {
		if (--*visits_left < 0)
			break;
		scoped_fd int fd =
			open_resolved(dir_fd, *name, O_PATH | O_NOFOLLOW, RESOLVE_PLAINLY | RESOLVE_NO_XDEV);
		struct stat info;

		if (fd < 0 || fstat(fd, &info) < 0)
			continue;
		if (info.st_uid != user->uid && fchownat(fd, "", user->uid, user->gid, AT_EMPTY_PATH) < 0)
			return -1;
		if (S_ISDIR(info.st_mode) && hand_over(fd, user, depth + 1, visits_left) < 0)
			return -1;
	}
	return 0;
}

int workdir_hand_over(const struct container *c, struct error *err)
{
	scoped_fd int fd = workdir_open(c);
	int visits_left = MAX_FILES;

	if (fd >= 0 && hand_over(fd, &c->spec->process->user, 0, &visits_left) < 0)
		return fail_errno(err, "give the files in the working directory to the container's user");
	return 0;
}

int workdir_detach(const struct container *c, struct error *err)
{
	scoped_fd int fd = workdir_open(c);

	if (fd >= 0 && sys_umount(arena_format(c->arena, "/proc/self/fd/%d", fd)) < 0)
		return fail_errno(err, "unmount the working directory");
	return 0;
}
