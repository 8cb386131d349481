/* Writing a set of limits, all or nothing. The drivers say which files. */
#include <inttypes.h>
#include <sys/sysinfo.h>

#include "cgroup/driver.h"

/* Files that list one device a line are silent about a device with no limit. */
static const char *text_to_restore(struct arena *arena, const char *file, const char *old, const char *new)
{
	if (same(file, "memory.oom_control"))
		return strstr(old, "oom_kill_disable 1") ? "1" : "0";
	if (!strchr(new, ':') && !same(file, "rdma.max") && !same(file, "net_prio.ifpriomap"))
		return arena_copy(arena, old, strcspn(old, "\n") + (old[0] == '\n'));

	const char *device = arena_copy(arena, new, strcspn(new, " ") + 1);
	struct strings lines = split(arena, old, "\n");

	for_each(line, lines)
		if (after_prefix(*line, device))
			return *line;
	return arena_format(arena, "%s%s", device,
			    same(file, "io.max")     ? "rbps=max wbps=max riops=max wiops=max"
			    : strstr(file, "weight") ? "default"
						     : "0");
}

void put(struct writer *w, const char *file, const char *format, ...)
{
	scoped_buffer struct buffer old = { 0 };
	scoped_mem char *text = NULL;
	va_list args;

	va_start(args, format);
	text = xvformat(format, args);
	va_end(args);
	if (w->failed)
		return;
	bool can_undo = w->keeps_undo && cgroup_read(w->cgroup, file, &old) == 0;

	if (cgroup_write(w->cgroup, file, text) < 0) {
		w->failed = true;
		if (errno == ENOENT)
			fail(w->err, "set %s to %s: the container's cgroup does not have that control", file,
			     text);
		else
			fail_errno(w->err, "set %s to %s", file, text);
	} else if (can_undo) {
		*list_add(w->arena, &w->undo) = (struct pair){
			arena_format(w->arena, "%s", file),
			text_to_restore(w->arena, file, old.data, text),
		};
	}
}

void put_limit(struct writer *w, const char *file, int64_t value, const char *unlimited)
{
	if (value < 0)
		put(w, file, "%s", unlimited);
	else
		put(w, file, "%" PRId64, value);
}

void put_refused(struct writer *w, const char *field, const char *reason)
{
	if (!w->failed)
		fail(w->err, "linux.resources.%s: %s", field, reason);
	w->failed = true;
}

void put_hugepages(struct writer *w, const struct resources *resources, const char *suffix)
{
	/* Limiting reservations too makes mmap() fail, where the other limit alone raises SIGBUS on use. */
	for_each(pages, resources->hugepages) {
		put(w, arena_format(w->arena, "hugetlb.%s.%s", pages->page_size, suffix), "%" PRIu64,
		    pages->limit);
		put(w, arena_format(w->arena, "hugetlb.%s.rsvd.%s", pages->page_size, suffix), "%" PRIu64,
		    pages->limit);
	}
}

bool has_leaf_weight(const struct io_limits *io)
{
	for_each(device, io->weights)
		if (device->leaf_weight)
			return true;
	return io->leaf_weight;
}

static void put_rdma(struct writer *w, const struct rdma_limit *limit)
{
	if (limit->most.handles)
		put(w, "rdma.max", "%s hca_handle=%u", limit->device, *limit->most.handles);
	if (limit->most.objects)
		put(w, "rdma.max", "%s hca_object=%u", limit->device, *limit->most.objects);
}

int64_t swap_limit(const struct memory_limits *memory)
{
	return memory->swap == 0 && memory->limit == -1 ? -1 : memory->swap;
}

bool can_limit_swap(struct writer *w, const char *file, int64_t swap)
{
	scoped_fd int fd = cgroup_open(w->cgroup, file, O_PATH);
	struct sysinfo machine;

	if (fd < 0 && swap > 0 && (sysinfo(&machine) < 0 || machine.totalswap > 0))
		put_refused(w, "memory.swap", "this host has swap, but the cgroup cannot limit it");
	return fd >= 0;
}

static void check_memory_in_use(struct writer *w, const struct memory_limits *memory)
{
	if (memory->check_before_update && memory->limit > 0 &&
	    memory->limit <= cgroup_count(w->cgroup, driver_of(w->cgroup)->memory_now))
		put_refused(w, "memory.limit", "is below the memory now in use");
}

int cgroup_set_resources(const struct cgroup *cgroup, const struct resources *resources, bool undo,
			 struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct writer w = { .arena = &arena, .cgroup = cgroup, .keeps_undo = undo, .err = err };
	const int64_t *pids = resources->pids.limit;

	check_memory_in_use(&w, &resources->memory);
	/* runc writes 0 as 1, which means the same: the first process, and no fork. */
	if (pids)
		put_limit(&w, "pids.max", *pids == 0 ? 1 : *pids, "max");
	if (!is_empty(resources->cpu.cpus))
		put(&w, "cpuset.cpus", "%s", resources->cpu.cpus);
	if (!is_empty(resources->cpu.mems))
		put(&w, "cpuset.mems", "%s", resources->cpu.mems);
	for_each(limit, resources->rdma)
		put_rdma(&w, limit);
	driver_of(cgroup)->set_resources(&w, resources);
	if (!w.failed)
		return 0;
	for (size_t i = w.undo.count; i-- > 0;)
		cgroup_write(cgroup, w.undo.items[i].key, w.undo.items[i].value);
	return fail_while(err, "apply resources");
}

struct resources cgroup_limits(struct arena *arena, const struct cgroup *cgroup)
{
	const struct cgroup_driver *driver = driver_of(cgroup);
	int64_t memory = cgroup_count(cgroup, driver->memory_limit),
		period = cgroup_count(cgroup, driver->cpu_period);

	return (struct resources){
		/* v1 writes "no limit" as the largest number that it has. */
		.memory.limit = memory > INT64_MAX / 2 ? -1 : memory,
		.pids.limit = arena_value(arena, int64_t,
					  cgroup_count(cgroup, (struct counter){ .file = "pids.max" })),
		.cpu = { .quota = cgroup_count(cgroup, driver->cpu_quota),
			 .period = period > 0 ? (uint64_t)period : 0 },
	};
}
