/* The sub-groups that we make in a container's cgroup: one for each exec. */
#include <sys/stat.h>

#include "base/path.h"
#include "cgroup/driver.h"

/* On v2, where the container's earlier processes go. */
#define FIRST_PART "first"
/* Each round moves those that were forked during the last. */
#define MAX_ROUNDS 20

static struct cgroup_dir below(struct arena *arena, const struct cgroup_dir *dir, const char *name)
{
	return (struct cgroup_dir){ dir->controllers, arena_format(arena, "%s/%s", dir->path, name) };
}

/* A v2 cgroup counts its children's memory only once it has no process of its own. Else they go uncounted. */
static void enable_counters(struct arena *arena, const struct cgroup *cgroup)
{
	scoped_fd int fd = cgroup_open_dir(cgroup->dirs.items);

	if (cgroup_has_delegated(cgroup) || (mkdirat(fd, FIRST_PART, 0755) < 0 && errno != EEXIST))
		return;
	for (int round = 0; round < MAX_ROUNDS; round++) {
		scoped_buffer struct buffer text = { 0 };
		struct strings pids =
			split(arena, cgroup_read(cgroup, "cgroup.procs", &text) < 0 ? "" : text.data, "\n");

		for_each(pid, pids)
			write_control(fd, FIRST_PART "/cgroup.procs", *pid);
		if (write_control(fd, "cgroup.subtree_control", "+cpu +memory +pids") == 0 || errno != EBUSY)
			return;
	}
}

/* On v1 the CPU's own hierarchy is left whole: no part could have a quota, or the whole's could not be
 * lowered. */
static bool is_divided(const struct cgroup *cgroup, const struct cgroup_dir *dir)
{
	const char *const counting[] = { "memory", "pids", "cpuacct",
					 driver_of(cgroup)->tracking_controller };

	if (is_empty(dir->controllers))
		return true;
	for_each_row(controller, counting)
		if (dir == cgroup_dir_for(cgroup, *controller))
			return dir != cgroup_dir_for(cgroup, "cpu");
	return false;
}

int cgroup_make_child(struct arena *arena, const struct cgroup *cgroup, const char *name,
		      struct cgroup *child, struct error *err)
{
	*child = (struct cgroup){ .version = cgroup->version };
	for_each(dir, cgroup->dirs) {
		scoped_fd int parent_fd = cgroup_open_dir(dir);

		if (parent_fd < 0 || mkdirat(parent_fd, name, 0755) < 0)
			return fail_errno(err, "create the cgroup " CGROUP_ROOT "/%s/%s", dir->path, name);
		*list_add(arena, &child->dirs) = below(arena, dir, name);
	}
	return 0;
}

int cgroup_make_part(struct arena *arena, const struct cgroup *cgroup, const char *name, struct cgroup *part,
		     struct cgroup *entry, struct error *err)
{
	struct cgroup divided = { .version = cgroup->version };

	if (!cgroup_dir_for(cgroup, driver_of(cgroup)->tracking_controller))
		return fail(err, "this host has no %s cgroup to track processes in",
			    driver_of(cgroup)->tracking_controller);
	if (cgroup->version == 2)
		enable_counters(arena, cgroup);
	*entry = divided;
	for_each(dir, cgroup->dirs) {
		*list_add(arena, &entry->dirs) = is_divided(cgroup, dir) ? below(arena, dir, name) : *dir;
		if (is_divided(cgroup, dir))
			*list_add(arena, &divided.dirs) = *dir;
	}
	if (cgroup_make_child(arena, &divided, name, part, err) < 0)
		return -1;
	cgroup_share_limits(cgroup);
	return 0;
}

static bool has_own_limits(struct arena *arena, const struct cgroup *cgroup, const char *name)
{
	struct cgroup part = { .version = cgroup->version };

	for_each(dir, cgroup->dirs)
		*list_add(arena, &part.dirs) = below(arena, dir, name);
	return cgroup_count(&part, (struct counter){ .file = "pids.max" }) >= 0;
}

static void share_limit(const struct cgroup *cgroup, const char *file)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer limit = { 0 };
	const struct cgroup_dir *dir = cgroup_dir_for(cgroup, text_before(&arena, file, "."));
	scoped_fd int fd = dir && is_divided(cgroup, dir) ? cgroup_open_dir(dir) : -1;
	struct strings parts = { 0 };

	if (fd < 0 || cgroup_read(cgroup, file, &limit) < 0)
		return;
	list_directory(&arena, fd, DT_DIR, &parts);
	for_each(part, parts)
		if (!has_own_limits(&arena, cgroup, *part))
			write_control(fd, arena_format(&arena, "%s/%s", *part, file), limit.data);
}

void cgroup_share_limits(const struct cgroup *cgroup)
{
	share_limit(cgroup, driver_of(cgroup)->memory_limit.file);
	share_limit(cgroup, driver_of(cgroup)->cpu_quota.file);
}

/* Where a part's quota goes while it has one, if the CPU's hierarchy was left whole. Else it is empty. */
static struct cgroup quota_group(struct arena *arena, const struct cgroup *cgroup, const struct cgroup *part)
{
	const struct cgroup_dir *dir = cgroup_dir_for(cgroup, "cpu");
	struct cgroup group = { .version = cgroup->version };

	if (dir && !cgroup_dir_for(part, "cpu"))
		*list_add(arena, &group.dirs) = below(arena, dir, base_name(part->dirs.items->path));
	return group;
}

static int move_processes(struct arena *arena, const struct cgroup *part, const struct cgroup_dir *to,
			  struct error *err)
{
	scoped_fd int fd = cgroup_open_dir(to);
	struct strings moved = { 0 };

	for (int round = 0; round < MAX_ROUNDS; round++) {
		size_t earlier = moved.count;
		struct pids pids = { 0 };

		if (cgroup_list(arena, part, &pids, err) < 0)
			return -1;
		for_each(pid, pids) {
			const char *number = arena_format(arena, "%d", *pid);

			add_once(arena, &moved, number);
			if (write_control(fd, "cgroup.procs", number) < 0 && errno != ESRCH)
				return fail_errno(err, "move process %s into " CGROUP_ROOT "/%s", number,
						  to->path);
		}
		if (moved.count == earlier)
			return 0;
	}
	return fail(err, "its processes fork faster than they can be moved");
}

int cgroup_limit_part(const struct cgroup *cgroup, const struct cgroup *part,
		      const struct resources *resources, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct cgroup all = quota_group(&arena, cgroup, part);

	if (all.dirs.count > 0 &&
	    (cgroup_create(&all, err) < 0 || move_processes(&arena, part, all.dirs.items, err) < 0))
		return -1;
	for_each(dir, part->dirs)
		*list_add(&arena, &all.dirs) = *dir;
	return cgroup_set_resources(&all, resources, true, err);
}

void cgroup_unlimit_part(const struct cgroup *cgroup, const struct cgroup *part)
{
	scoped_arena struct arena arena = { 0 };
	struct cgroup quota = quota_group(&arena, cgroup, part);
	const struct resources none = { .memory.limit = -1, .pids.limit = &(int64_t){ -1 } };
	struct error ignored;

	/* The kernel forgets a removed group only later, and until then its quota would bind the whole's. */
	cgroup_write(&quota, cgroup_v1.cpu_quota.file, "-1");
	if (quota.dirs.count > 0 &&
	    move_processes(&arena, &quota, cgroup_dir_for(cgroup, "cpu"), &ignored) == 0)
		cgroup_remove(&quota, 0, &ignored);
	cgroup_set_resources(part, &none, false, &ignored);
	cgroup_share_limits(cgroup);
}
