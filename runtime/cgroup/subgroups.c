/* The groups below a container's cgroup: those that we make, and those that the container does. */
#include "base/path.h"
#include "cgroup/driver.h"

bool cgroup_has_delegated(const struct cgroup *cgroup)
{
	scoped_buffer struct buffer text = { 0 };

	return cgroup->version == 2 && cgroup_read(cgroup, "cgroup.subtree_control", &text) == 0 &&
	       text.length > 1;
}

struct cgroup cgroup_relative(struct arena *arena, const struct cgroup *cgroup, const char *path)
{
	const char *joined = arena_format(arena, "/%s/%s", cgroup->dirs.items->path, path);

	return cgroup_plan(arena, 2, "0::/", path_normalise(arena, joined));
}

static int descend(struct arena *arena, struct cgroup_dir *dir, const char *path, struct error *err)
{
	if (path_climbs(path))
		return fail(err, "%s is not a sub cgroup path", path);
	dir->path = arena_format(arena, "%s%s", dir->path, path_join(arena, "/", path));
	return 0;
}

int cgroup_choose_subgroup(struct arena *arena, struct cgroup *cgroup, const char *choice, struct error *err)
{
	const char *colon = strchr(choice, ':');
	struct strings controllers = split(arena, text_before(arena, choice, ":"), ",");

	if (!colon) {
		for_each(dir, cgroup->dirs)
			if (descend(arena, dir, choice, err) < 0)
				return -1;
		return 0;
	}
	if (controllers.count == 0)
		return fail(err, "no controller comes before the colon");
	for_each(dir, cgroup->dirs) {
		struct strings joined = split(arena, dir->controllers, ",");
		bool is_named = false;

		for_each(name, controllers)
			is_named |= strings_contain(strings_or_none(joined), *name);
		if (is_named && descend(arena, dir, colon + 1, err) < 0)
			return -1;
	}
	for_each(name, controllers)
		if (cgroup->version == 2 || !cgroup_dir_for(cgroup, *name))
			return fail(err, "unknown controller %s", *name);
	return 0;
}

int cgroup_adopt(const struct cgroup *cgroup, pid_t pid, struct error *err)
{
	scoped_mem char *number = xformat("%d", pid);

	if (cgroup_write(cgroup, "cgroup.procs", number) < 0)
		return fail_errno(err, "move process %d into " CGROUP_ROOT "/%s", pid,
				  cgroup->dirs.items->path);
	return 0;
}

int cgroup_delegate(const struct cgroup *cgroup, uid_t owner, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_fd int dir_fd = cgroup_open_dir(cgroup->dirs.items);
	scoped_buffer struct buffer text = { 0 };

	if (read_file(AT_FDCWD, "/sys/kernel/cgroup/delegate", MIB, &text) < 0)
		return fail_errno(err, "read /sys/kernel/cgroup/delegate");
	struct strings files = split(&arena, text.data, "\n");

	*list_add(&arena, &files) = ".";
	for_each(file, files)
		if (fchownat(dir_fd, *file, owner, (gid_t)-1, 0) < 0 && errno != ENOENT)
			return fail_errno(err, "give the cgroup's %s to uid %u", *file, owner);
	return 0;
}
