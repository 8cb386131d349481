#include "base/path.h"
#include "cgroup/driver.h"

const struct cgroup_driver *driver_of(const struct cgroup *cgroup)
{
	return cgroup->version == 2 ? &cgroup_v2 : &cgroup_v1;
}

const struct cgroup_dir *cgroup_dir_for(const struct cgroup *cgroup, const char *controller)
{
	scoped_mem char *wanted = xformat(",%.*s,", (int)strcspn(controller, "."), controller);

	for_each(dir, cgroup->dirs) {
		scoped_mem char *present = xformat(",%s,", dir->controllers);

		if (cgroup->version == 2 || strstr(present, wanted))
			return dir;
	}
	errno = ENOENT;
	return NULL;
}

int cgroup_open_in(const struct cgroup_dir *dir, const char *file, int flags)
{
	scoped_mem char *path = xformat(CGROUP_ROOT "/%s/%s", dir->path, file);

	/* A cgroup filesystem has no symlinks, so only this could lead out of it. */
	if (path_climbs(path)) {
		errno = EXDEV;
		return -1;
	}
	return open(path, flags | O_CLOEXEC);
}

int cgroup_open_dir(const struct cgroup_dir *dir)
{
	return cgroup_open_in(dir, "", O_RDONLY | O_DIRECTORY);
}

int cgroup_open(const struct cgroup *cgroup, const char *file, int flags)
{
	const struct cgroup_dir *dir = cgroup_dir_for(cgroup, file);

	return dir ? cgroup_open_in(dir, file, flags) : -1;
}

int cgroup_read(const struct cgroup *cgroup, const char *file, struct buffer *text)
{
	scoped_fd int fd = cgroup_open(cgroup, file, O_RDONLY);

	return fd < 0 ? -1 : read_all(fd, MIB, text);
}

int cgroup_write(const struct cgroup *cgroup, const char *file, const char *text)
{
	scoped_fd int fd = cgroup_open(cgroup, file, O_WRONLY);

	return fd < 0 ? -1 : write_all(fd, text, strlen(text));
}

int write_control(int dir_fd, const char *file, const char *text)
{
	scoped_fd int fd = openat(dir_fd, file, O_WRONLY | O_CLOEXEC);

	return fd < 0 ? -1 : write_all(fd, text, strlen(text));
}
