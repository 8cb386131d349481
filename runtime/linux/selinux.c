#include "linux/selinux.h"

#include <linux/magic.h>
#include <sys/xattr.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "linux/procfs.h"

static bool has_policy(void)
{
	scoped_fd int fd = open_directory(AT_FDCWD, "/sys/fs/selinux");
	scoped_buffer struct buffer own = { 0 };

	/* Until a policy is loaded, every process has this label and any other is accepted and dropped. */
	return is_on_filesystem(fd, SELINUX_MAGIC) &&
	       read_file(AT_FDCWD, "/proc/self/attr/current", MIB, &own) == 0 && !same(own.data, "kernel");
}

int selinux_require(const char *field, const char *label, struct error *err)
{
	if (is_empty(label) || has_policy())
		return 0;
	return fail(err, "%s: selinux label is specified, but selinux is disabled or not supported", field);
}

static int set_attribute(int proc_fd, const char *path, const char *label, struct error *err)
{
	/* Podman knows a labelling error by this path, in backquotes. */
	if (!is_empty(label) && procfs_write(proc_fd, path, label) < 0)
		return fail_errno(err, "process.selinuxLabel: write %s to `/proc/%s`", label, path);
	return 0;
}

int selinux_set_on_exec(int proc_fd, const char *label, struct error *err)
{
	return set_attribute(proc_fd, "thread-self/attr/exec", label, err);
}

int selinux_set_for_keys(int proc_fd, const char *label, struct error *err)
{
	return set_attribute(proc_fd, "thread-self/attr/keycreate", label, err);
}

int selinux_label_directory(int dir_fd, const char *label, struct error *err)
{
	if (is_empty(label))
		return 0;
	scoped_fd int fd = openat(dir_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || fsetxattr(fd, "security.selinux", label, strlen(label), 0) < 0)
		return fail_errno(err, "linux.mountLabel: set %s", label);
	return 0;
}
