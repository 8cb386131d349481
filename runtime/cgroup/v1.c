#include <inttypes.h>

#include "cgroup/driver.h"

static int inherit_if_empty(int parent_fd, int dir_fd, const char *file)
{
	scoped_buffer struct buffer own = { 0 };
	scoped_buffer struct buffer parents = { 0 };

	if (read_file(dir_fd, file, MIB, &own) < 0)
		return -1;
	if (!consists_of(own.data, "\n"))
		return 0;
	return read_file(parent_fd, file, MIB, &parents) < 0 ? -1 : write_control(dir_fd, file, parents.data);
}

/* A new cpuset has no CPUs and no memory, and nothing can join it. */
static int fill_cpuset(const struct cgroup_dir *parent, const struct cgroup_dir *child)
{
	if (!strstr(child->controllers, "cpuset"))
		return 0;
	scoped_fd int parent_fd = cgroup_open_dir(parent), dir_fd = cgroup_open_dir(child);

	if (inherit_if_empty(parent_fd, dir_fd, "cpuset.cpus") < 0)
		return -1;
	return inherit_if_empty(parent_fd, dir_fd, "cpuset.mems");
}

static void set_memory(struct writer *w, const struct memory_limits *memory)
{
	const char *limit_file = "memory.limit_in_bytes", *swap_file = "memory.memsw.limit_in_bytes";
	int64_t swap = swap_limit(memory);
	bool sets_swap = swap && can_limit_swap(w, swap_file, swap);
	/* The kernel keeps the total at or above the memory limit at every step. */
	bool swap_first =
		sets_swap &&
		(swap < 0 || swap > cgroup_count(w->cgroup, (struct counter){ .file = limit_file }));

	if (swap_first)
		put_limit(w, swap_file, swap, "-1");
	if (memory->limit)
		put_limit(w, limit_file, memory->limit, "-1");
	if (sets_swap && !swap_first)
		put_limit(w, swap_file, swap, "-1");
	if (memory->reservation)
		put_limit(w, "memory.soft_limit_in_bytes", memory->reservation, "-1");
	if (memory->swappiness)
		put(w, "memory.swappiness", "%" PRIu64, *memory->swappiness);
	if (memory->disable_oom_killer)
		put(w, "memory.oom_control", "1");
}

static void set_quota(struct writer *w, const struct cpu_limits *cpu)
{
	/* The kernel keeps their ratio within the parent's at every step. */
	bool quota_first = cpu->quota && cpu->period &&
			   (int64_t)cpu->period < cgroup_count(w->cgroup, cgroup_v1.cpu_period);

	if (quota_first)
		put_limit(w, "cpu.cfs_quota_us", cpu->quota, "-1");
	if (cpu->period)
		put(w, "cpu.cfs_period_us", "%" PRIu64, cpu->period);
	if (cpu->quota && !quota_first)
		put_limit(w, "cpu.cfs_quota_us", cpu->quota, "-1");
}

static void set_cpu(struct writer *w, const struct cpu_limits *cpu)
{
	if (cpu->idle)
		put(w, "cpu.idle", "%" PRId64, *cpu->idle);
	if (cpu->shares)
		put(w, "cpu.shares", "%" PRIu64, cpu->shares);
	set_quota(w, cpu);
	if (cpu->burst)
		put(w, "cpu.cfs_burst_us", "%" PRIu64, *cpu->burst);
	if (cpu->realtime_period)
		put(w, "cpu.rt_period_us", "%" PRIu64, cpu->realtime_period);
	if (cpu->realtime_runtime)
		put_limit(w, "cpu.rt_runtime_us", cpu->realtime_runtime, "-1");
}

static void set_io(struct writer *w, const struct io_limits *io)
{
	static const char *const files[IO_THROTTLES] = {
		[IO_READ_BPS] = "blkio.throttle.read_bps_device",
		[IO_WRITE_BPS] = "blkio.throttle.write_bps_device",
		[IO_READ_IOPS] = "blkio.throttle.read_iops_device",
		[IO_WRITE_IOPS] = "blkio.throttle.write_iops_device",
	};

	if (has_leaf_weight(io))
		put_refused(w, "blockIO.leafWeight", "no current kernel has leaf weights");
	if (io->weight)
		put(w, "blkio.bfq.weight", "%u", io->weight);
	for_each(device, io->weights)
		if (device->weight)
			put(w, "blkio.bfq.weight_device", "%u:%u %u", device->major, device->minor,
			    device->weight);
	for (int kind = 0; kind < IO_THROTTLES; kind++)
		for_each(device, io->throttles[kind])
			put(w, files[kind], "%u:%u %" PRIu64, device->major, device->minor, device->rate);
}

static void set_network(struct writer *w, const struct network_limits *network)
{
	if (network->class_id)
		put(w, "net_cls.classid", "%u", network->class_id);
	for_each(link, network->priorities)
		put(w, "net_prio.ifpriomap", "%s %u", link->name, link->priority);
}

static void set_resources(struct writer *w, const struct resources *resources)
{
	if (resources->unified.count > 0)
		put_refused(w, "unified", "needs cgroup v2, and this host's controllers are on v1");
	set_memory(w, &resources->memory);
	set_cpu(w, &resources->cpu);
	set_io(w, &resources->io);
	set_network(w, &resources->network);
	put_hugepages(w, resources, "limit_in_bytes");
}

const struct cgroup_driver cgroup_v1 = {
	.prepare_child = fill_cpuset,
	.set_resources = set_resources,
	.set_devices = write_device_lists,
	.tracking_controller = "freezer",
	.freeze_file = "freezer.state",
	.freeze_word = "FROZEN",
	.thaw_word = "THAWED",
	.frozen_file = "freezer.state",
	.frozen_line = "FROZEN",
	.cpu_time = { .file = "cpuacct.usage" },
	.cpu_time_per_us = 1000,
	.memory_limit = { .file = "memory.limit_in_bytes" },
	.cpu_quota = { .file = "cpu.cfs_quota_us" },
	.cpu_period = { .file = "cpu.cfs_period_us" },
	.memory_now = { .file = "memory.usage_in_bytes" },
	.memory_peak = { .file = "memory.max_usage_in_bytes" },
	.oom_kills = { "memory.oom_control", "oom_kill" },
};
