/* The processes in a cgroup: listing, freezing and signalling them. */
#include <signal.h>

#include "base/clock.h"
#include "cgroup/driver.h"

#define FREEZE_TIMEOUT_MS (10 * SECOND_MS)

typedef int visitor(int dir_fd, void *context);

static bool is_gone(void)
{
	return errno == ENOENT || errno == ENODEV;
}

static int walk(int dir_fd, visitor *visit, void *context)
{
	scoped_arena struct arena arena = { 0 };
	struct strings children = { 0 };

	if (dir_fd < 0 || visit(dir_fd, context) < 0 || list_directory(&arena, dir_fd, DT_DIR, &children) < 0)
		return is_gone() ? 0 : -1;
	for_each(child, children) {
		scoped_fd int child_fd = open_directory(dir_fd, *child);

		if (walk(child_fd, visit, context) < 0)
			return -1;
	}
	return 0;
}

static int walk_cgroup(const struct cgroup *cgroup, visitor *visit, void *context)
{
	const struct cgroup_dir *dir = cgroup_dir_for(cgroup, driver_of(cgroup)->tracking_controller);

	if (cgroup->dirs.count == 0)
		return 0;
	scoped_fd int dir_fd = cgroup_open_dir(dir ? dir : cgroup->dirs.items);

	return walk(dir_fd, visit, context);
}

struct listing {
	struct arena *arena;
	struct pids *pids;
};

static int add_pids(int dir_fd, void *context)
{
	const struct listing *listing = context;
	scoped_buffer struct buffer text = { 0 };

	/* A threaded sub-group has no list of its own; its processes are in its parent's. */
	if (read_file(dir_fd, "cgroup.procs", 64 * MIB, &text) < 0)
		return errno == EOPNOTSUPP ? 0 : -1;
	struct strings lines = split(listing->arena, text.data, "\n");

	for_each(line, lines) {
		uint64_t pid;

		/* 0 stands for a process outside our pid namespace, and to kill() it means our own group. */
		if (parse_unsigned(*line, &pid) && pid > 0)
			*list_add(listing->arena, listing->pids) = (pid_t)pid;
	}
	return 0;
}

int cgroup_list(struct arena *arena, const struct cgroup *cgroup, struct pids *pids, struct error *err)
{
	if (walk_cgroup(cgroup, add_pids, &(struct listing){ arena, pids }) < 0)
		return fail_errno(err, "list the cgroup's processes");
	return 0;
}

const char *cgroup_freezer_path(struct arena *arena, const struct cgroup *cgroup)
{
	const struct cgroup_dir *dir = cgroup_dir_for(cgroup, "freezer");

	return dir ? arena_format(arena, CGROUP_ROOT "/%s", dir->path) : NULL;
}

bool cgroup_is_frozen(const struct cgroup *cgroup)
{
	const struct cgroup_driver *driver = driver_of(cgroup);
	scoped_buffer struct buffer text = { 0 };

	return cgroup_read(cgroup, driver->frozen_file, &text) == 0 && strstr(text.data, driver->frozen_line);
}

int cgroup_freeze(const struct cgroup *cgroup, bool frozen, struct error *err)
{
	const struct cgroup_driver *driver = driver_of(cgroup);
	uint64_t deadline = now_ms() + FREEZE_TIMEOUT_MS;

	/* Asking again matters on v1, where a process that was forking can miss the first request. */
	do {
		if (cgroup_write(cgroup, driver->freeze_file,
				 frozen ? driver->freeze_word : driver->thaw_word) < 0)
			return fail_errno(err, "write %s", driver->freeze_file);
		if (cgroup_is_frozen(cgroup) == frozen)
			return 0;
	} while (pause_before_retry(deadline));
	cgroup_write(cgroup, driver->freeze_file, driver->thaw_word);
	return fail(err, "the cgroup did not %s in time", frozen ? "freeze" : "thaw");
}

static int thaw(int dir_fd, void *context)
{
	const struct cgroup_driver *driver = context;

	return write_control(dir_fd, driver->freeze_file, driver->thaw_word);
}

int cgroup_signal(const struct cgroup *cgroup, int signal, struct error *err)
{
	const struct cgroup_driver *driver = driver_of(cgroup);
	scoped_arena struct arena arena = { 0 };
	struct pids pids = { 0 };
	struct error ignored;

	if (signal == SIGKILL && driver->kill_file && cgroup_write(cgroup, driver->kill_file, "1") == 0)
		return 0;

	/* While frozen, nothing can fork past the list, and no listed pid can be reused. */
	bool was_frozen = cgroup_is_frozen(cgroup);
	bool froze = !was_frozen && cgroup_freeze(cgroup, true, &ignored) == 0;
	int result = cgroup_list(&arena, cgroup, &pids, err);

	for_each(pid, pids)
		kill(*pid, signal);
	/* On v1 a frozen process does not die, and the container may have frozen sub-groups of its own. */
	if (signal == SIGKILL)
		walk_cgroup(cgroup, thaw, (void *)driver);
	else if (froze && cgroup_freeze(cgroup, false, err) < 0)
		return -1;
	return result;
}
