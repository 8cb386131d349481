#include "root/scratch.h"

#include <inttypes.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"
#include "linux/rootfs.h"
#include "linux/userns.h"
#include "root/engine_root.h"

#define MAX_FILES 65536
/* Before Linux 6.15 a mount can be made only from one that is attached, so the tmpfs briefly is, here. */
#define WORKBENCH "scratch"
#define RESOLVE_PLAINLY (RESOLVE_IN_ROOT | RESOLVE_NO_SYMLINKS)

static bool is_under_a_mount(const struct container *c, const char *path)
{
	for_each(mount, c->spec->mounts)
		if (path_is_within(path, path_join(c->arena, "/", mount->destination)))
			return true;
	return false;
}

static const char *path_of(const struct container *c, const char *name)
{
	return path_normalise(c->arena, same(name, SCRATCH_HOME)      ? c->state.home
					: same(name, SCRATCH_WORKDIR) ? c->spec->process->cwd
								      : name);
}

static void add_place(struct container *c, int root_fd, const char *name)
{
	const char *path = path_of(c, name), *real = rootfs_resolve(c->arena, root_fd, path);

	for_each(place, c->state.scratch)
		if (same(place->path, real))
			return;
	if ((!same(real, "/") || same(name, SCRATCH_WORKDIR)) && !is_under_a_mount(c, path) &&
	    !is_under_a_mount(c, real))
		list_add(c->arena, &c->state.scratch)->path = real;
}

static int compare_places(const void *a, const void *b)
{
	return strcmp(((const struct scratch_place *)a)->path, ((const struct scratch_place *)b)->path);
}

void scratch_plan(struct container *c, struct strings *notices)
{
	struct scratch_places *places = &c->state.scratch;

	if (!has_engine(c) || !confines_code(c) || !c->spec->root_was_writable)
		return;
	/* With scratch space it would seem to work, and the image would lack what it wrote. */
	if (engine_root_is_build_step(c)) {
		*list_add(c->arena, notices) = arena_format(
			c->arena,
			"a step of an image's build can write nothing at trust level %s: build with runc, or at the level oci",
			c->level.name);
		return;
	}
	scoped_fd int root_fd = open_directory(AT_FDCWD, c->state.rootfs);
	struct stat root;

	for_each(name, c->level.scratch)
		add_place(c, root_fd, *name);
	/* So that each comes after any that holds it. */
	if (places->count > 1)
		qsort(places->items, places->count, sizeof(*places->items), compare_places);
	c->state.scratch_is_on_host = geteuid() == 0 && engine_root_is_own(c, root_fd);
	c->state.image_device = fstat(root_fd, &root) < 0 ? 0 : root.st_dev;
}

static const char *size_option(const struct container *c)
{
	return arena_format(c->arena, "size=%" PRIu64, c->level.limits.file_size);
}

/* The place itself, unless it lies in another. The root holds none, as only its top is writable. */
static const struct scratch_place *outermost(const struct container *c, const struct scratch_place *place)
{
	for_each(other, c->state.scratch)
		if (!same(other->path, "/") && path_is_within(place->path, other->path))
			return other;
	return place;
}

static int new_overlay(const struct container *c, int image_fd, int upper_fd, int work_fd, struct error *err)
{
	const char *text = arena_format(
		c->arena, "lowerdir=/proc/self/fd/%d,upperdir=/proc/self/fd/%d,workdir=/proc/self/fd/%d,%s",
		image_fd, upper_fd, work_fd,
		/* With the first a file changes owner without being copied. Only the host's root may ask. */
		is_host_root() ? "metacopy=on" : "userxattr");
	struct strings options = split(c->arena, text, ",");

	mount_add_label(c->arena, &options, c->spec->os.mount_label);
	return mount_new("overlay", "overlay", options, err);
}

static int make_directory(int dir_fd, const char *name)
{
	return mkdirat(dir_fd, name, 0700) < 0 ? -1 : open_directory(dir_fd, name);
}

/* Returns a detached mount that looks like the directory `image_fd`, and keeps its changes in `dir_fd`. */
static int build(const struct container *c, int image_fd, int dir_fd, struct error *err)
{
	scoped_fd int upper_fd = make_directory(dir_fd, "upper");
	scoped_fd int work_fd = make_directory(dir_fd, "work");
	struct strings names = { 0 };
	struct stat top;

	if (upper_fd < 0 || work_fd < 0 || fstat(image_fd, &top) < 0 ||
	    list_directory(c->arena, image_fd, DT_UNKNOWN, &names) < 0 ||
	    fchmodat(dir_fd, "upper", top.st_mode & 07777, 0) < 0 ||
	    /* EINVAL is for an owner that our user namespace does not have. */
	    (fchownat(dir_fd, "upper", top.st_uid, top.st_gid, 0) < 0 && errno != EINVAL))
		return fail_errno(err, "copy the directory");
	return names.count == 0 ? mount_clone(upper_fd, false, err)
				: new_overlay(c, image_fd, upper_fd, work_fd, err);
}

/* Through no symlink, or `delete` would not find it. A new one is the root's owner's, who may not be us. */
static int make_place(int root_fd, const char *path, struct error *err)
{
	scoped_fd int existing_fd = open_in_root(root_fd, path, O_PATH);
	scoped_fd int made_fd = rootfs_make_path(root_fd, path, PATH_DIRECTORY, err);
	scoped_fd int fd = open_resolved(root_fd, path, O_PATH | O_DIRECTORY, RESOLVE_PLAINLY);
	struct stat root;

	if (fd < 0)
		return made_fd < 0 ? -1 : fail_errno(err, "open it");
	if (existing_fd < 0 && fstat(root_fd, &root) == 0 &&
	    fchownat(fd, "", root.st_uid, root.st_gid, AT_EMPTY_PATH) < 0 && errno != EINVAL)
		return fail_errno(err, "give it its owner");
	return take_fd(&fd);
}

/* Replaces the image's directory in `fd` by the mount for it, or by -1. */
static int prepare(const struct container *c, const struct scratch_place *place, int *fd, struct error *err)
{
	const struct mount_changes flags = { .set = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV };

	if (outermost(c, place) != place)
		return 0;
	scoped_fd int image_fd = take_fd(fd);
	scoped_fd int changes_fd =
		make_directory(c->scratch_fd, arena_format(c->arena, "%td", place - c->state.scratch.items));
	scoped_fd int mount_fd =
		changes_fd < 0 ? fail_errno(err, "make its directory") : build(c, image_fd, changes_fd, err);

	if (mount_fd < 0 || mount_change(mount_fd, flags, false, err) < 0)
		return -1;
	*fd = take_fd(&mount_fd);
	return 0;
}

static int put_in_place(const struct container *c, int *root_fd, struct scratch_place *place, int *fd,
			struct error *err)
{
	scoped_fd int target_fd = open_resolved(*root_fd, place->path, O_PATH | O_DIRECTORY, RESOLVE_PLAINLY);
	struct stat info;

	if (outermost(c, place) != place) {
		place->device = outermost(c, place)->device;
		return 0;
	}
	if (mount_attach(*fd, target_fd, err) < 0)
		return -1;
	place->device = fstat(*fd, &info) < 0 ? 0 : info.st_dev;
	if (same(place->path, "/")) {
		release_fd(root_fd);
		*root_fd = take_fd(fd);
	}
	return 0;
}

static void do_without(const struct container *c, const struct scratch_place *place,
		       const struct error *cause, struct strings *notices)
{
	*list_add(c->arena, notices) = arena_format(
		c->arena,
		"%s stays read-only, as this host cannot put scratch space there (%s): mount a volume on it",
		place->path, cause->text);
}

/* All are made before any is attached: an overlay cannot lie on an overlay that lies on the engine's. */
static int attach(struct container *c, int *root_fd, int bench_fd, struct strings *notices, struct error *err)
{
	const char *options = arena_format(c->arena, "%s,nr_inodes=%d,mode=700", size_option(c), MAX_FILES);
	struct fds mounts = { 0 };

	if ((c->scratch_fd = mount_new_tmpfs(options, c->spec->os.mount_label, err)) < 0 ||
	    mount_attach(c->scratch_fd, bench_fd, err) < 0)
		return fail_while(err, "make the scratch space");
	for_each(place, c->state.scratch)
		if ((*list_add(c->arena, &mounts) = make_place(*root_fd, place->path, err)) < 0)
			do_without(c, place, err, notices);
	for_each(fd, mounts)
		if (*fd >= 0 && prepare(c, &c->state.scratch.items[fd - mounts.items], fd, err) < 0)
			do_without(c, &c->state.scratch.items[fd - mounts.items], err, notices);
	if (mount_detach(c->scratch_fd, err) < 0)
		return -1;
	for_each(fd, mounts) {
		struct scratch_place *place = &c->state.scratch.items[fd - mounts.items];

		if (*fd >= 0 && put_in_place(c, root_fd, place, fd, err) < 0)
			do_without(c, place, err, notices);
		release_fd(fd);
	}
	return 0;
}

int scratch_attach_on_host(struct container *c, struct strings *notices, struct error *err)
{
	if (c->state.scratch.count == 0 || !c->state.scratch_is_on_host)
		return 0;
	scoped_fd int root_fd = open_directory(AT_FDCWD, c->state.rootfs);
	scoped_fd int bench_fd = make_directory(c->dir_fd, WORKBENCH);

	return attach(c, &root_fd, bench_fd, notices, err);
}

int scratch_attach_inside(struct container *c, int *root_fd, struct strings *notices, struct error *err)
{
	if (c->state.scratch.count == 0 || c->state.scratch_is_on_host)
		return 0;
	/* Nobody else sees this namespace, so any directory will do. */
	scoped_fd int bench_fd = open_directory(AT_FDCWD, "/dev");

	return attach(c, root_fd, bench_fd, notices, err);
}

bool scratch_is_granted(const struct container *c, int root_fd, const struct scratch_place *place)
{
	for_each(name, c->level.scratch)
		if (same(rootfs_resolve(c->arena, root_fd, path_of(c, *name)), place->path))
			return true;
	return false;
}

int scratch_resize(const struct container *c, struct error *err)
{
	if (c->scratch_fd >= 0 && mount_set_option(c->scratch_fd, size_option(c), err) < 0)
		return fail_while(err, "resize the scratch space");
	return 0;
}

/* By what is there and not by its device, which a create that was killed has not saved. */
static int detach_if_mounted(const struct container *c, int dir_fd, const char *path, struct error *err)
{
	scoped_fd int fd = open_resolved(dir_fd, path, O_PATH | O_DIRECTORY, RESOLVE_PLAINLY);
	struct stat info;

	if (!is_mount_point(fd) || fstat(fd, &info) < 0 || info.st_dev == c->state.image_device ||
	    !(is_on_filesystem(fd, TMPFS_MAGIC) || is_on_filesystem(fd, OVERLAYFS_SUPER_MAGIC)))
		return 0;
	return mount_detach(fd, err) < 0 ? fail_while(err, "unmount the scratch space %s", path) : 0;
}

int scratch_detach(const struct container *c, struct error *err)
{
	if (!c->state.scratch_is_on_host)
		return 0;
	for_each(place, c->state.scratch) {
		scoped_fd int root_fd = open_directory(AT_FDCWD, c->state.rootfs);

		if (outermost(c, place) == place && detach_if_mounted(c, root_fd, place->path, err) < 0)
			return -1;
	}
	return detach_if_mounted(c, c->dir_fd, WORKBENCH, err);
}

int scratch_open(int root_fd, const struct scratch_place *place)
{
	scoped_fd int fd = open_resolved(root_fd, place->path, O_PATH | O_DIRECTORY, RESOLVE_PLAINLY);
	struct stat info;

	return fstat(fd, &info) == 0 && info.st_dev == place->device ? take_fd(&fd) : -1;
}

struct strings scratch_add_to_spec(const struct container *c)
{
	struct strings paths = { 0 };

	for_each(place, c->state.scratch)
		if (place->device || c->state.init.pid == 0)
			*list_add(c->arena, &paths) = place->path;
	for_each(path, paths)
		*list_add(c->arena, &c->spec->mounts) = (struct mount){ .destination = *path,
									.type = "tmpfs",
									.size = c->level.limits.file_size };
	return paths;
}
