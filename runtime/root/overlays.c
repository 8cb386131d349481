#include "root/overlays.h"

#include <linux/openat2.h>

#include "base/file.h"
#include "base/path.h"
#include "base/syscalls.h"
#include "linux/mount_api.h"
#include "policy/level.h"
#include "root/copy_up.h"

/* With an index or xino, the kernel assumes that the host's directory never changes. */
#define OPTIONS "userxattr,index=off,xino=off"

const struct overlay *overlay_of(struct overlays overlays, const struct mount *mount)
{
	for_each(overlay, overlays)
		if (mount_binds(mount) && same(overlay->destination, mount->destination))
			return overlay;
	return NULL;
}

/* A directory takes its owner and mode from the highest layer that has it. */
static int make_directory(int dir_fd, const char *name, mode_t mode)
{
	if (mkdirat(dir_fd, name, mode & (ACCESSPERMS | S_ISVTX)) < 0 && errno != EEXIST)
		return -1;
	return fchownat(dir_fd, name, SANDBOX_ID, SANDBOX_ID, 0) < 0 ? -1 : open_directory(dir_fd, name);
}

static int add_whiteout(struct arena *arena, int layer_fd, int bind_fd, const char *path)
{
	struct stat info;

	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		const char *above = arena_copy(arena, path, (size_t)(slash - path));

		if (fstatat(bind_fd, above, &info, AT_SYMLINK_NOFOLLOW) < 0)
			return errno == ENOENT ? 0 : -1;
		scoped_fd int fd = make_directory(layer_fd, above, info.st_mode);

		if (fd < 0)
			return -1;
	}
	return mknodat(layer_fd, path, S_IFCHR, 0);
}

/* A layer of its own, so that the upper one holds nothing but the code's changes. */
static int make_hiding_layer(struct arena *arena, const struct overlay *overlay,
			     const struct overlay_site *site, mode_t mode, struct error *err)
{
	scoped_fd int fd = make_directory(site->memory_fd, ".hidden", mode);

	for_each(path, overlay->hidden)
		if (fd < 0 || add_whiteout(arena, fd, site->bind_fd, *path) < 0)
			return fail_errno(err, "hide %s", *path);
	return take_fd(&fd);
}

static int make_upper(const struct overlay *overlay, const struct overlay_site *site, mode_t mode,
		      int *upper_fd, int *work_fd, struct error *err)
{
	scoped_fd int stored_fd =
		overlay->upper == UPPER_IN_STORE ? make_directory(site->store_fd, overlay->layer, 0700) : -1;
	int dir_fd = overlay->upper == UPPER_IN_STORE ? stored_fd : site->memory_fd;

	if (dir_fd < 0 || (*upper_fd = make_directory(dir_fd, UPPER_DIRECTORY, mode)) < 0 ||
	    (*work_fd = make_directory(dir_fd, ".work", 0700)) < 0)
		return fail_errno(err, "make the directory for its changes");
	if (!overlay->is_root)
		return 0;
	scoped_fd int own_files_fd = mount_clone(site->root_fd, false, err);

	return own_files_fd < 0 ? -1 : copy_up(own_files_fd, *upper_fd, err);
}

static void add_layer(struct buffer *options, const char *before, int fd)
{
	scoped_mem char *text = xformat("%s/proc/self/fd/%d", before, fd);

	buffer_add_text(options, text);
}

int overlay_build(struct arena *arena, const struct overlay *overlay, const struct overlay_site *site,
		  struct error *err)
{
	const struct mount_changes flags = { .set = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV };
	scoped_buffer struct buffer options = { 0 };
	scoped_fd int hiding_fd = -1;
	scoped_fd int upper_fd = -1;
	scoped_fd int work_fd = -1;
	struct stat top;

	if (fstat(site->bind_fd, &top) < 0)
		return fail_errno(err, "stat the source");
	mode_t mode = overlay->mode ? overlay->mode : top.st_mode;

	if ((overlay->hidden.count > 0 &&
	     (hiding_fd = make_hiding_layer(arena, overlay, site, mode, err)) < 0) ||
	    (overlay->upper != UPPER_NONE && make_upper(overlay, site, mode, &upper_fd, &work_fd, err) < 0))
		return -1;
	buffer_add_text(&options, OPTIONS);
	if (hiding_fd >= 0)
		add_layer(&options, ",lowerdir=", hiding_fd);
	add_layer(&options, hiding_fd >= 0 ? ":" : ",lowerdir=", site->bind_fd);
	if (upper_fd >= 0) {
		/* Or the sandbox could not end until the host's whole filesystem had been synced. */
		buffer_add_text(&options, ",volatile");
		add_layer(&options, ",upperdir=", upper_fd);
		add_layer(&options, ",workdir=", work_fd);
	}
	struct strings data = split(arena, options.data, ",");

	mount_add_label(arena, &data, site->label);
	scoped_fd int fd = mount_new("overlay", "overlay", data, err);

	if (fd < 0)
		return fail_while(
			err, "overlay it, which needs a directory with no mount inside it%s",
			overlay->upper == UPPER_IN_STORE
				? ", and $MAISBX_DATA_DIR on a filesystem such as ext4, XFS or Btrfs"
				: "");
	return mount_change(fd, flags, false, err) < 0 ? -1 : take_fd(&fd);
}
