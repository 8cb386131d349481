/* Where a container's cgroup is, and making, entering and removing it. */
#include <linux/magic.h>
#include <sys/vfs.h>

#include "base/clock.h"
#include "base/path.h"
#include "cgroup/driver.h"

static const struct field dir_fields[] = {
	REQUIRED(cgroup_dir, "controllers", controllers, AS_STRING),
	REQUIRED(cgroup_dir, "path", path, AS_STRING),
	{ 0 },
};

static const struct field cgroup_fields[] = {
	FIELD(cgroup, "version", version, AS_RANGE(uint32_t, 0, 2)),
	FIELD(cgroup, "dirs", dirs, AS_LIST(AS_OBJECT(struct cgroup_dir, dir_fields, NULL))),
	{ 0 },
};

const struct schema cgroup_schema = OBJECT_SCHEMA(struct cgroup, cgroup_fields, NULL);

/* Where a hierarchy is mounted under CGROUP_ROOT. Joined controllers each have a link by their own name. */
static const char *hierarchy_name(struct arena *arena, uint32_t version, const char *controllers)
{
	const char *named = after_prefix(controllers, "name=");

	if (is_empty(controllers))
		return version == 2 ? "." : "unified";
	return named ? named : text_before(arena, controllers, ",");
}

struct cgroup cgroup_plan(struct arena *arena, uint32_t version, const char *own_cgroups, const char *path)
{
	struct cgroup cgroup = { .version = version };
	struct strings lines = split(arena, own_cgroups, "\n");

	for_each(line, lines) {
		char *own = arena_format(arena, "%s", *line);

		strsep(&own, ":");
		const char *controllers = strsep(&own, ":");

		if (!own || (version == 2 && !is_empty(controllers)))
			continue;
		/* On v2 our own cgroup has processes, so it cannot give controllers to a child. */
		if (version == 2 && strrchr(own, '/'))
			*strrchr(own, '/') = '\0';
		*list_add(arena, &cgroup.dirs) = (struct cgroup_dir){
			.controllers = controllers,
			.path = arena_format(arena, "%s%s", hierarchy_name(arena, version, controllers),
					     path_join(arena, own, path)),
		};
	}
	return cgroup;
}

static bool is_mounted(struct arena *arena, uint32_t version, const struct cgroup_dir *dir)
{
	const char *top =
		arena_format(arena, CGROUP_ROOT "/%s", hierarchy_name(arena, version, dir->controllers));
	struct statfs info;

	return statfs(top, &info) == 0 &&
	       info.f_type == (is_empty(dir->controllers) ? CGROUP2_SUPER_MAGIC : CGROUP_SUPER_MAGIC);
}

/* 0 is this process. */
static int read_cgroups_of(pid_t pid, struct buffer *text, struct error *err)
{
	scoped_mem char *file = pid ? xformat("/proc/%d/cgroup", pid) : xformat("/proc/self/cgroup");

	return read_file(AT_FDCWD, file, MIB, text) < 0 ? fail_errno(err, "read %s", file) : 0;
}

uint32_t cgroup_host_version(void)
{
	struct statfs info;

	if (statfs(CGROUP_ROOT, &info) < 0)
		return 0;
	return info.f_type == CGROUP2_SUPER_MAGIC ? 2 : 1;
}

int cgroup_locate(struct arena *arena, const char *path, struct cgroup *cgroup, struct error *err)
{
	scoped_buffer struct buffer own = { 0 };
	uint32_t version = cgroup_host_version();

	if (version == 0)
		return fail_errno(err, "open " CGROUP_ROOT);
	if (read_cgroups_of(0, &own, err) < 0)
		return -1;
	if (same(path_join(arena, "/", path), "/"))
		return fail(err, "linux.cgroupsPath: \"%s\" names no cgroup of the container's own", path);

	struct cgroup plan = cgroup_plan(arena, version, own.data, path);

	*cgroup = (struct cgroup){ .version = version };
	for_each(dir, plan.dirs) {
		if (!is_mounted(arena, version, dir))
			continue;
		if (path_climbs(dir->path))
			return fail(
				err,
				"our own cgroup is outside our cgroup namespace: give an absolute linux.cgroupsPath");
		*list_add(arena, &cgroup->dirs) = *dir;
	}
	return 0;
}

int cgroup_path_of_process(struct arena *arena, pid_t pid, const char *controllers, const char **path,
			   struct error *err)
{
	const char *wanted = arena_format(arena, ":%s:", controllers);
	scoped_buffer struct buffer text = { 0 };

	if (read_cgroups_of(pid, &text, err) < 0)
		return -1;
	struct strings lines = split(arena, text.data, "\n");

	for_each(line, lines)
		if ((*path = after_prefix(*line + strspn(*line, DIGITS), wanted)))
			return 0;
	return fail(err, "process %d is in no %s cgroup", pid ? pid : getpid(),
		    is_empty(controllers) ? "v2" : controllers);
}

int cgroup_of_process(struct arena *arena, pid_t pid, struct cgroup *cgroup, struct error *err)
{
	const char *path;

	if (cgroup_path_of_process(arena, pid, "", &path, err) < 0)
		return -1;
	*cgroup = cgroup_plan(arena, 2, "0::/", path);
	return 0;
}

struct pairs cgroup_views(struct arena *arena, const struct cgroup *cgroup, bool in_cgroup_namespace)
{
	struct pairs views = { 0 };

	/* Outside a cgroup namespace, programs look up /proc/self/cgroup's path in the whole v2 tree. */
	if (cgroup->version == 2 && (!in_cgroup_namespace || cgroup->dirs.count == 0)) {
		*list_add(arena, &views) = (struct pair){ "", CGROUP_ROOT };
		return views;
	}
	for_each(dir, cgroup->dirs) {
		const char *named = after_prefix(dir->controllers, "name=");

		if (cgroup->version == 2 || !is_empty(dir->controllers))
			*list_add(arena, &views) =
				(struct pair){ named ? named : dir->controllers,
					       arena_format(arena, CGROUP_ROOT "/%s", dir->path) };
	}
	return views;
}

int cgroup_check_unused(const struct cgroup *cgroup, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct pids pids = { 0 };

	if (cgroup_list(&arena, cgroup, &pids, err) < 0)
		return -1;
	if (pids.count > 0)
		return fail(err, "container's cgroup is not empty: %zu process(es) found", pids.count);
	return cgroup_is_frozen(cgroup) ? fail(err, "container's cgroup unexpectedly frozen") : 0;
}

/* From the top of its hierarchy down. Each level must be ready before it can have children. */
static int create_dir(const struct cgroup_driver *driver, const struct cgroup_dir *dir)
{
	scoped_arena struct arena arena = { 0 };
	struct strings names = split(&arena, dir->path, "/");
	struct cgroup_dir parent = { dir->controllers, names.items[0] }, child = parent;

	for (size_t i = 1; i < names.count; i++, parent = child) {
		child.path = arena_format(&arena, "%s/%s", parent.path, names.items[i]);
		if (driver->prepare_parent)
			driver->prepare_parent(&parent);
		if (mkdir(arena_format(&arena, CGROUP_ROOT "/%s", child.path), 0755) < 0 && errno != EEXIST)
			return -1;
		if (driver->prepare_child && driver->prepare_child(&parent, &child) < 0)
			return -1;
	}
	return 0;
}

int cgroup_create(const struct cgroup *cgroup, struct error *err)
{
	for_each(dir, cgroup->dirs)
		if (create_dir(driver_of(cgroup), dir) < 0)
			return fail_errno(err, "create the cgroup " CGROUP_ROOT "/%s", dir->path);
	return 0;
}

static int remove_dir(int parent_fd, const char *name)
{
	if (unlinkat(parent_fd, name, AT_REMOVEDIR) == 0)
		return 0;
	if (errno != EBUSY) {
		int cause = errno;
		/* Without permission to remove it, the kernel does not say that it is not there. */
		bool gone = !file_exists(parent_fd, name);

		errno = cause;
		return gone ? 0 : -1;
	}

	scoped_arena struct arena arena = { 0 };
	scoped_fd int fd = open_directory(parent_fd, name);
	struct strings children = { 0 };

	list_directory(&arena, fd, DT_DIR, &children);
	for_each(child, children)
		remove_dir(fd, *child);
	return unlinkat(parent_fd, name, AT_REMOVEDIR) < 0 && errno != ENOENT ? -1 : 0;
}

int cgroup_remove(const struct cgroup *cgroup, uint64_t deadline, struct error *err)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, CGROUP_ROOT);
	int result = 0;

	for_each(dir, cgroup->dirs) {
		while (remove_dir(root_fd, dir->path) < 0) {
			if (errno != EBUSY || !pause_before_retry(deadline)) {
				result = fail_errno(err, "remove the cgroup " CGROUP_ROOT "/%s", dir->path);
				break;
			}
		}
	}
	return result;
}

int cgroup_open_birthplace(const struct cgroup *cgroup, int *fd, struct error *err)
{
	for_each(dir, cgroup->dirs)
		if (is_empty(dir->controllers) && (*fd = cgroup_open_dir(dir)) < 0)
			return fail_errno(err, "open the cgroup " CGROUP_ROOT "/%s", dir->path);
	return 0;
}

int cgroup_join(const struct cgroup *cgroup, struct error *err)
{
	for_each(dir, cgroup->dirs) {
		if (is_empty(dir->controllers))
			continue;
		/* A thread that moves itself skips a machine-wide lock, which cgroup.procs waits milliseconds
		 * for. */
		scoped_fd int fd = cgroup_open_in(dir, "tasks", O_WRONLY);

		if (fd < 0 || write_all(fd, "0", 1) < 0)
			return fail_errno(err, "join the cgroup " CGROUP_ROOT "/%s", dir->path);
	}
	return 0;
}
