#include "linux/mount_api.h"

#include "base/file.h"
#include "base/syscalls.h"

/* The filesystem's own account of a failure says more than its errno. */
static int explain(int fs_fd, struct error *err)
{
	char message[256] = "";

	if (read(fs_fd, message, sizeof(message) - 1) > 2 && message[0] == 'e')
		return fail_while(err, "%.*s", (int)strcspn(message + 2, "\n"), message + 2);
	return -1;
}

/* mount(2) needs quotes around a value with commas, such as an SELinux label. fsconfig() takes none. */
static char *unquote(const char *value)
{
	int length = (int)strlen(value);

	if (length >= 2 && value[0] == '"' && value[length - 1] == '"')
		return xformat("%.*s", length - 2, value + 1);
	return xformat("%s", value);
}

static int set_option(int fs_fd, const char *option, struct error *err)
{
	const char *equals = strchr(option, '=');
	scoped_mem char *name = xformat("%.*s", (int)strcspn(option, "="), option);
	scoped_mem char *value = equals ? unquote(equals + 1) : NULL;

	if (sys_fsconfig(fs_fd, value ? FSCONFIG_SET_STRING : FSCONFIG_SET_FLAG, name, value) == 0)
		return 0;
	fail_errno(err, "option %s", option);
	return explain(fs_fd, err);
}

int mount_new(const char *type, const char *source, struct strings data, struct error *err)
{
	scoped_fd int fs_fd = sys_fsopen(type);

	if (fs_fd < 0)
		return fail_errno(err, "filesystem type %s", type);
	if (!is_empty(source) && sys_fsconfig(fs_fd, FSCONFIG_SET_STRING, "source", source) < 0)
		return fail_errno(err, "source %s", source);
	for_each(option, data)
		if (set_option(fs_fd, *option, err) < 0)
			return -1;

	int fd = sys_fsconfig(fs_fd, FSCONFIG_CMD_CREATE, NULL, NULL) < 0 ? -1 : sys_fsmount(fs_fd);

	if (fd >= 0)
		return fd;
	fail_errno(err, "create the %s filesystem", type);
	return explain(fs_fd, err);
}

void mount_add_label(struct arena *arena, struct strings *data, const char *label)
{
	if (!is_empty(label) && !env_find(*data, "context"))
		*list_add(arena, data) = arena_format(arena, "context=%s", label);
}

int mount_new_tmpfs(const char *options, const char *label, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct strings data = split(&arena, options, ",");

	mount_add_label(&arena, &data, label);
	return mount_new("tmpfs", "tmpfs", data, err);
}

int mount_clone(int source_fd, bool recursive, struct error *err)
{
	int fd = sys_open_tree(source_fd, OPEN_TREE_CLONE | (recursive ? AT_RECURSIVE : 0));

	return fd < 0 ? fail_errno(err, "bind (open_tree)") : fd;
}

int mount_change(int mount_fd, struct mount_changes changes, bool recursive, struct error *err)
{
	struct mount_attr attr = { .attr_set = changes.set, .attr_clr = changes.clear };

	if ((changes.set | changes.clear) &&
	    sys_mount_setattr(mount_fd, recursive ? AT_RECURSIVE : 0, &attr) < 0)
		return fail_errno(err, "set the mount's flags (mount_setattr)");
	return 0;
}

int mount_propagate(int mount_fd, uint64_t flags, struct error *err)
{
	struct mount_attr attr = { .propagation = flags & ~(uint64_t)MS_REC };

	if (sys_mount_setattr(mount_fd, flags & MS_REC ? AT_RECURSIVE : 0, &attr) < 0)
		return fail_errno(err, "set the mount's propagation (mount_setattr)");
	return 0;
}

int mount_make_read_only(int mount_fd, struct error *err)
{
	return mount_change(mount_fd, (struct mount_changes){ .set = MOUNT_ATTR_RDONLY }, false, err);
}

int mount_set_option(int mount_fd, const char *option, struct error *err)
{
	scoped_fd int fs_fd = sys_fspick(mount_fd);

	if (fs_fd < 0)
		return fail_errno(err, "open the filesystem (fspick)");
	if (set_option(fs_fd, option, err) < 0)
		return -1;
	return sys_fsconfig(fs_fd, FSCONFIG_CMD_RECONFIGURE, NULL, NULL) < 0
		       ? fail_errno(err, "apply %s", option)
		       : 0;
}

int mount_attach(int mount_fd, int target_fd, struct error *err)
{
	struct stat source, target;

	if (sys_move_mount(mount_fd, target_fd) == 0)
		return 0;
	/* mount(2) says ENOTDIR here, and engines pass that on as a hint. */
	if (errno == EINVAL && fstat(mount_fd, &source) == 0 && fstat(target_fd, &target) == 0 &&
	    S_ISDIR(source.st_mode) != S_ISDIR(target.st_mode))
		errno = ENOTDIR;
	return fail_errno(err, "attach (move_mount)");
}

int mount_detach(int mount_fd, struct error *err)
{
	scoped_mem char *path = xformat("/proc/self/fd/%d", mount_fd);

	return sys_umount(path) < 0 ? fail_errno(err, "detach (umount)") : 0;
}

int mount_bind(int source_fd, int target_fd, struct error *err)
{
	scoped_fd int fd = mount_clone(source_fd, false, err);

	return fd < 0 ? -1 : mount_attach(fd, target_fd, err);
}
