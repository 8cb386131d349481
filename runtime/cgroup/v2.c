#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "cgroup/driver.h"

/* Engines read statistics from every controller, so all are enabled. A limit without one fails later. */
static void enable_controllers(const struct cgroup_dir *parent)
{
	scoped_fd int parent_fd = cgroup_open_dir(parent);
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer available = { 0 };
	scoped_buffer struct buffer enabled = { 0 };

	if (read_file(parent_fd, "cgroup.controllers", KIB, &available) < 0 ||
	    read_file(parent_fd, "cgroup.subtree_control", KIB, &enabled) < 0)
		return;
	struct strings wanted = split(&arena, available.data, " \n");
	struct strings present = split(&arena, enabled.data, " \n");

	for_each(name, wanted)
		if (!strings_contain(present.items, *name))
			write_control(parent_fd, "cgroup.subtree_control",
				      arena_format(&arena, "+%s", *name));
}

static void set_memory(struct writer *w, const struct memory_limits *memory)
{
	int64_t swap = swap_limit(memory);
	int64_t limit = memory->limit;

	if (swap > 0 && limit == 0)
		limit = cgroup_count(w->cgroup, (struct counter){ .file = "memory.max" });
	if (swap > 0 && (limit < 0 || limit > swap))
		put_refused(w, "memory.swap",
			    "counts memory and swap together, so it cannot be below the limit");
	if (memory->limit)
		put_limit(w, "memory.max", memory->limit, "max");
	if (swap && can_limit_swap(w, "memory.swap.max", swap))
		put_limit(w, "memory.swap.max", swap < 0 ? -1 : swap - limit, "max");
	if (memory->reservation)
		put_limit(w, "memory.low", memory->reservation, "max");
	if (memory->disable_oom_killer)
		put_refused(w, "memory.disableOOMKiller", "cgroup v2 cannot turn the OOM killer off");
}

/* The curve that runc and crun share: it maps v1's lowest, default and highest values onto v2's. */
static uint64_t weight_for_shares(uint64_t shares)
{
	if (shares <= 2)
		return 1;
	if (shares >= 262144)
		return 10000;
	double l = log2((double)shares);

	return (uint64_t)ceil(pow(10, (l * l + 125 * l) / 612 - 7.0 / 34));
}

static void set_cpu(struct writer *w, const struct cpu_limits *cpu)
{
	int64_t quota = cpu->quota;

	if (!quota && cpu->period)
		quota = cgroup_count(w->cgroup, (struct counter){ .file = "cpu.max" });
	const char *quota_text = quota < 0 ? "max" : arena_format(w->arena, "%" PRId64, quota);

	if (cpu->idle)
		put(w, "cpu.idle", "%" PRId64, *cpu->idle);
	if (cpu->shares)
		put(w, "cpu.weight", "%" PRIu64, weight_for_shares(cpu->shares));
	if (cpu->period)
		put(w, "cpu.max", "%s %" PRIu64, quota_text, cpu->period);
	else if (quota)
		put(w, "cpu.max", "%s", quota_text);
	if (cpu->burst)
		put(w, "cpu.max.burst", "%" PRIu64, *cpu->burst);
	if (cpu->realtime_period || cpu->realtime_runtime)
		put_refused(w, "cpu.realtimeRuntime", "cgroup v2 has no real-time limits");
}

static void set_io_weight(struct writer *w, const char *device, uint32_t weight)
{
	scoped_fd int bfq = weight ? cgroup_open(w->cgroup, "io.bfq.weight", O_PATH) : -1;

	if (bfq >= 0)
		put(w, "io.bfq.weight", "%s%u", device, weight);
	else if (weight)
		put(w, "io.weight", "%s%u", device, weight < 10 ? 1 : 1 + (weight - 10) * 9999 / 990);
}

static void set_io(struct writer *w, const struct io_limits *io)
{
	static const char *const keys[IO_THROTTLES] = {
		[IO_READ_BPS] = "rbps",
		[IO_WRITE_BPS] = "wbps",
		[IO_READ_IOPS] = "riops",
		[IO_WRITE_IOPS] = "wiops",
	};

	/* It ranked a cgroup's processes against its children, and a v2 cgroup never has both. */
	if (has_leaf_weight(io))
		log_warning("linux.resources.blockIO.leafWeight means nothing on cgroup v2");
	set_io_weight(w, "", io->weight);
	for_each(device, io->weights)
		set_io_weight(w, arena_format(w->arena, "%u:%u ", device->major, device->minor),
			      device->weight);
	for (int kind = 0; kind < IO_THROTTLES; kind++)
		for_each(device, io->throttles[kind])
			put(w, "io.max", "%u:%u %s=%s", device->major, device->minor, keys[kind],
			    device->rate ? arena_format(w->arena, "%" PRIu64, device->rate) : "max");
}

static void set_resources(struct writer *w, const struct resources *resources)
{
	if (resources->network.class_id || resources->network.priorities.count > 0)
		put_refused(w, "network", "cgroup v2 has no network classes or priorities");
	set_memory(w, &resources->memory);
	set_cpu(w, &resources->cpu);
	set_io(w, &resources->io);
	put_hugepages(w, resources, "max");
	for_each(file, resources->unified) {
		struct strings lines = split(w->arena, file->value, "\n");

		for_each(line, lines)
			put(w, file->key, "%s", *line);
	}
}

const struct cgroup_driver cgroup_v2 = {
	.prepare_parent = enable_controllers,
	.set_resources = set_resources,
	.set_devices = attach_device_filter,
	.tracking_controller = "cgroup",
	.freeze_file = "cgroup.freeze",
	.freeze_word = "1",
	.thaw_word = "0",
	.frozen_file = "cgroup.events",
	.frozen_line = "frozen 1",
	.kill_file = "cgroup.kill",
	.cpu_time = { "cpu.stat", "usage_usec" },
	.cpu_time_per_us = 1,
	.memory_limit = { .file = "memory.max" },
	.cpu_quota = { .file = "cpu.max" },
	.cpu_period = { .file = "cpu.max", .word = 1 },
	.memory_now = { .file = "memory.current" },
	.memory_peak = { .file = "memory.peak" },
	.oom_kills = { "memory.events", "oom_kill" },
};
