#include "root/mounts.h"

#include <inttypes.h>
#include <linux/magic.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"
#include "linux/rootfs.h"
#include "linux/selinux.h"
#include "linux/userns.h"
#include "root/copy_up.h"

static bool is_path(int root_fd, int fd, const char *path)
{
	scoped_fd int path_fd = open_in_root(root_fd, path, O_PATH);

	return same_file(fd, path_fd);
}

/* Judged on the resolved target: the image's symlinks decide where a destination leads. */
static int check_target(int root_fd, int target_fd, int mount_fd, struct error *err)
{
	if (same_file(target_fd, root_fd))
		return fail(err, "it leads to the root itself");
	if (is_path(root_fd, target_fd, "/proc"))
		return is_on_filesystem(mount_fd, PROC_SUPER_MAGIC)
			       ? 0
			       : fail(err, "only a procfs may be mounted on /proc");
	if (!is_on_filesystem(target_fd, PROC_SUPER_MAGIC))
		return 0;
	for (const char *const *path = replaceable_proc_files; *path; path++)
		if (is_path(root_fd, target_fd, *path))
			return 0;
	return fail(err, "it leads inside /proc");
}

static int open_target(int root_fd, const struct mount *mount, int mount_fd, struct error *err)
{
	struct stat info;

	if (mount_makes(mount, "proc") || mount_makes(mount, "sysfs")) {
		scoped_fd int fd = open_in_root(root_fd, mount->destination, O_PATH | O_NOFOLLOW);

		/* Masks are placed by path, so these must be where the path says. */
		if (fstat(fd, &info) == 0 && !S_ISDIR(info.st_mode))
			return fail(err, "it must be an ordinary directory, not a symlink or a file");
	}
	if (fstat(mount_fd, &info) < 0)
		return fail_errno(err, "stat the source");

	enum path_kind kind = S_ISDIR(info.st_mode) ? PATH_DIRECTORY : PATH_FILE;
	scoped_fd int fd = rootfs_make_path(root_fd, mount->destination, kind, err);

	return fd < 0 || check_target(root_fd, fd, mount_fd, err) < 0 ? -1 : take_fd(&fd);
}

static const char *size_option(struct arena *arena, const struct mount *mount)
{
	return arena_format(arena, "size=%" PRIu64, mount->size);
}

/* These exist before they are mounted, so no option can label them. */
static const char *const labelled_by_policy[] = { "proc", "sysfs", "mqueue", "cgroup2", NULL };

static int new_filesystem(const struct mounter *m, const struct mount *mount, struct error *err)
{
	struct strings data = { 0 };
	bool is_tmpfs = same(mount->type, "tmpfs");
	struct stat covered;

	for_each(option, mount->data)
		if (!is_tmpfs || !after_prefix(*option, "size="))
			*list_add(m->arena, &data) = *option;
	if (is_tmpfs && (mount->size || mount_data(mount, "size")))
		*list_add(m->arena, &data) = size_option(m->arena, mount);
	if (is_tmpfs && !mount_data(mount, "mode")) {
		scoped_fd int fd = open_in_root(m->root_fd, mount->destination, O_PATH | O_DIRECTORY);

		if (fstat(fd, &covered) == 0)
			*list_add(m->arena, &data) =
				arena_format(m->arena, "mode=%o", covered.st_mode & 07777);
	}
	if (!is_tmpfs && (mount->top.set & MOUNT_ATTR_RDONLY))
		*list_add(m->arena, &data) = "ro";
	if (!strings_contain(labelled_by_policy, mount->type))
		mount_add_label(m->arena, &data, m->label);

	scoped_fd int fd = mount_new(mount->type, mount->source, data, err);

	if (fd >= 0 && same(mount->type, "mqueue") && selinux_label_directory(fd, m->label, err) < 0)
		return -1;
	return take_fd(&fd);
}

static int set_flags(int fd, struct mount_changes top, struct mount_changes tree, struct error *err)
{
	return mount_change(fd, top, false, err) < 0 ? -1 : mount_change(fd, tree, true, err);
}

/* Under runc a bind that lists any flag has no other, unless a user namespace has locked its source's. */
static void drop_inherited_flags(const struct mounter *m, const struct mount *mount, int fd)
{
	const uint64_t lockable =
		MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOEXEC;
	struct error locked;

	if (m->keeps_source_flags || !mount->has_flags || !(mount->kind & (MOUNT_BIND | MOUNT_REMOUNT)))
		return;
	if (mount_change(
		    fd,
		    (struct mount_changes){ .clear = (lockable | MOUNT_ATTR_NOSYMFOLLOW) & ~mount->top.set },
		    false, &locked) < 0)
		mount_change(fd, (struct mount_changes){ .clear = MOUNT_ATTR_NOSYMFOLLOW }, false, &locked);
}

/* Attaching can change a mount's propagation, so this comes after. */
static int set_propagation(int fd, const struct mount *mount, struct error *err)
{
	for_each(flags, mount->propagations)
		if (mount_propagate(fd, *flags, err) < 0)
			return -1;
	return 0;
}

static int clone_path(const char *path, bool recursive, struct error *err)
{
	scoped_fd int source_fd = open(path, O_PATH | O_CLOEXEC);

	return source_fd < 0 ? fail_errno(err, "open %s", path) : mount_clone(source_fd, recursive, err);
}

static bool is_cgroup_v1(const struct mounter *m, const struct mount *mount)
{
	return mount_makes(mount, "cgroup") &&
	       !(m->cgroup_views.count == 1 && is_empty(m->cgroup_views.items->key));
}

static int add_hierarchy(const struct mounter *m, const struct mount *mount, int top_fd,
			 const struct pair *view, struct error *err)
{
	struct strings controllers = split(m->arena, view->key, ",");
	/* The tmpfs is new and ours, so no link can be in the way. */
	scoped_fd int target_fd =
		mkdirat(top_fd, view->key, 0755) < 0 ? -1 : openat(top_fd, view->key, O_PATH | O_CLOEXEC);
	scoped_fd int fd =
		target_fd < 0 ? fail_errno(err, "create %s", view->key) : clone_path(view->value, false, err);

	if (fd < 0 || set_flags(fd, mount->top, mount->tree, err) < 0 || mount_attach(fd, target_fd, err) < 0)
		return -1;
	for_each(name, controllers)
		if (controllers.count > 1 && symlinkat(view->key, top_fd, *name) < 0)
			return fail_errno(err, "link %s", *name);
	return 0;
}

/* Returns a detached mount. */
static int build(const struct mounter *m, const struct mount *mount, struct error *err)
{
	if (is_cgroup_v1(m, mount))
		return mount_new_tmpfs("mode=755", m->label, err);
	/* A new mount of cgroup2, made outside a cgroup namespace, would reset the host's mount options. */
	if (mount_makes(mount, "cgroup"))
		return clone_path(m->cgroup_views.items->value, false, err);
	if (!(mount->kind & MOUNT_BIND))
		return new_filesystem(m, mount, err);

	scoped_fd int source_fd = m->open_source(m->context, mount, err);
	scoped_fd int fd = source_fd < 0 ? -1 : mount_clone(source_fd, mount->kind & MOUNT_RECURSIVE, err);

	if (fd >= 0 && (mount->kind & MOUNT_IDMAP) && m->map_ids(m->context, mount, fd, err) < 0)
		return -1;
	return take_fd(&fd);
}

static int remount(const struct mounter *m, const struct mount *mount, struct error *err)
{
	scoped_fd int fd = open_in_root(m->root_fd, mount->destination, O_PATH);

	if (fd < 0)
		return fail_errno(err, "open it");
	drop_inherited_flags(m, mount, fd);
	return set_flags(fd, mount->top, mount->tree, err) < 0 ? -1 : set_propagation(fd, mount, err);
}

static int add_overlay(struct mounter *m, const struct mount *mount, int covered_fd, int bind_fd,
		       struct error *err)
{
	const struct overlay *overlay = overlay_of(m->overlays, mount);
	const struct overlay_site site = { bind_fd, covered_fd, m->store_fd, m->root_fd, m->label };

	if (!overlay)
		return 0;
	scoped_fd int fd = overlay_build(m->arena, overlay, &site, err);

	if (fd < 0 || mount_attach(fd, overlay->is_root ? m->root_fd : bind_fd, err) < 0)
		return -1;
	if (overlay->is_root) {
		release_fd(&m->root_fd);
		m->root_fd = take_fd(&fd);
	}
	return 0;
}

static int make_mount(struct mounter *m, const struct mount *mount, struct error *err)
{
	/* Set-up still has mount points and devices to make in these. */
	bool stays_writable = mount_makes(mount, "tmpfs") || is_cgroup_v1(m, mount);
	uint64_t later = stays_writable ? MOUNT_ATTR_RDONLY : 0;
	struct mount_changes top = { mount->top.set & ~later, mount->top.clear };
	struct mount_changes tree = { mount->tree.set & ~later, mount->tree.clear };
	scoped_fd int fd = build(m, mount, err);
	scoped_fd int target_fd = fd < 0 ? -1 : open_target(m->root_fd, mount, fd, err);

	if (target_fd < 0 || ((mount->kind & MOUNT_COPY_UP) && copy_up(target_fd, fd, err) < 0))
		return -1;
	drop_inherited_flags(m, mount, fd);
	if (set_flags(fd, top, tree, err) < 0 || mount_attach(fd, target_fd, err) < 0)
		return -1;
	if (is_cgroup_v1(m, mount))
		for_each(view, m->cgroup_views)
			if (add_hierarchy(m, mount, fd, view, err) < 0)
				return -1;
	if (set_propagation(fd, mount, err) < 0 || add_overlay(m, mount, target_fd, fd, err) < 0)
		return -1;
	if (stays_writable)
		*list_add(m->arena, &m->unfinished) = (struct made_mount){ mount, take_fd(&fd) };
	return 0;
}

int mounts_make(struct mounter *m, const struct spec *spec, struct error *err)
{
	for_each(mount, spec->mounts)
		if ((mount->kind & MOUNT_REMOUNT ? remount(m, mount, err) : make_mount(m, mount, err)) < 0)
			return fail_while(err, "mount %s on %s",
					  is_empty(mount->source) ? "a filesystem" : mount->source,
					  mount->destination);
	return 0;
}

int mounts_resize(const struct mounter *m, struct error *err)
{
	for_each(made, m->unfinished)
		if (made->mount->size &&
		    mount_set_option(made->fd, size_option(m->arena, made->mount), err) < 0)
			return fail_while(err, "resize %s", made->mount->destination);
	return 0;
}

int mounts_finish(struct mounter *m, struct error *err)
{
	for_each(made, m->unfinished) {
		scoped_fd int fd = take_fd(&made->fd);

		if (mount_is_read_only(made->mount) && mount_make_read_only(fd, err) < 0)
			return fail_while(err, "make %s read-only", made->mount->destination);
	}
	return 0;
}

int mounts_map_ids(const struct mount *mount, int mount_fd, pid_t pid, struct error *err)
{
	scoped_fd int userns_fd = mount->uid_mappings.count > 0
					  ? userns_make(mount->uid_mappings, mount->gid_mappings, err)
					  : userns_open(pid, err);
	struct mount_attr attr = { .attr_set = MOUNT_ATTR_IDMAP, .userns_fd = (unsigned)userns_fd };

	if (userns_fd < 0)
		return -1;
	if (sys_mount_setattr(mount_fd, mount->kind & MOUNT_IDMAP_RECURSIVE ? AT_RECURSIVE : 0, &attr) < 0)
		return fail_errno(err, "id-map %s, which its filesystem must support", mount->source);
	return 0;
}

int mounts_open_id_mapped(const struct mount *mount, pid_t pid, struct error *err)
{
	scoped_fd int fd = clone_path(mount->source, mount->kind & MOUNT_RECURSIVE, err);

	return fd < 0 || mounts_map_ids(mount, fd, pid, err) < 0 ? -1 : take_fd(&fd);
}
