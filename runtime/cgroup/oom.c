#include <sys/eventfd.h>
#include <sys/inotify.h>

#include "cgroup/driver.h"
#include "cgroup/statistics.h"

static int watch_v1(const struct cgroup *cgroup, int file_fd)
{
	scoped_fd int dir_fd = cgroup_open_dir(cgroup_dir_for(cgroup, "memory"));
	scoped_fd int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	scoped_mem char *request = xformat("%d %d", fd, file_fd);

	return write_control(dir_fd, "cgroup.event_control", request) < 0 ? -1 : take_fd(&fd);
}

static int watch_v2(int file_fd)
{
	scoped_fd int fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
	scoped_mem char *path = xformat("/proc/self/fd/%d", file_fd);

	return inotify_add_watch(fd, path, IN_MODIFY) < 0 ? -1 : take_fd(&fd);
}

int cgroup_watch_memory(const struct cgroup *cgroup)
{
	scoped_fd int file_fd = cgroup_open(cgroup, driver_of(cgroup)->oom_kills.file, O_RDONLY);

	if (file_fd < 0)
		return -1;
	return cgroup->version == 2 ? watch_v2(file_fd) : watch_v1(cgroup, file_fd);
}

bool cgroup_saw_oom(const struct cgroup *cgroup, int watch_fd, int64_t *kills)
{
	bool woke = read(watch_fd, (char[4096]){ 0 }, 4096) > 0;
	int64_t before = *kills;

	*kills = cgroup_oom_kills(cgroup);
	/* v1 wakes us before the kill is counted, even with the killer off, and when the cgroup goes. */
	return cgroup->version == 2 ? *kills > before : woke && *kills >= 0;
}
