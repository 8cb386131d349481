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

const char *cgroup_word(struct arena *arena, const struct cgroup *cgroup, struct counter counter)
{
	scoped_buffer struct buffer text = { 0 };
	struct strings words = split(
		arena, counter.file && cgroup_read(cgroup, counter.file, &text) == 0 ? text.data : "", " \n");

	for (size_t i = 0; i < words.count; i++)
		if (counter.key ? i > 0 && same(words.items[i - 1], counter.key) : i == counter.word)
			return words.items[i];
	return "";
}

int64_t cgroup_count(const struct cgroup *cgroup, struct counter counter)
{
	scoped_arena struct arena arena = { 0 };
	int64_t value = -1;

	parse_signed(cgroup_word(&arena, cgroup, counter), &value);
	return value;
}

int64_t cgroup_oom_kills(const struct cgroup *cgroup)
{
	return cgroup_count(cgroup, driver_of(cgroup)->oom_kills);
}

struct cgroup_usage cgroup_usage(const struct cgroup *cgroup)
{
	const struct cgroup_driver *driver = driver_of(cgroup);
	int64_t cpu_time = cgroup_count(cgroup, driver->cpu_time);

	return (struct cgroup_usage){
		.cpu_us = cpu_time < 0 ? -1 : cpu_time / driver->cpu_time_per_us,
		.memory_peak = cgroup_count(cgroup, driver->memory_peak),
		.oom_kills = cgroup_oom_kills(cgroup),
		.pids_peak = cgroup_count(cgroup, (struct counter){ .file = "pids.peak" }),
		.refused_forks = cgroup_count(cgroup, (struct counter){ "pids.events", "max" }),
	};
}
