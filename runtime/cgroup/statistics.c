#include "cgroup/statistics.h"

#include "cgroup/driver.h"

#define MICROSECONDS 1000
#define TICKS 10000000

enum when_zero {
	KEPT,
	LEFT_OUT
};

/* Times are in nanoseconds. */
static const struct figure {
	const char *path;
	enum when_zero when_zero;
	struct source {
		struct counter counter;
		uint64_t unit; /* 0 for 1 */
	} v1, v2;
	// clang-format off
} figures[] = {
	{ "cpu.usage.total", LEFT_OUT, { { "cpuacct.usage" } }, { { "cpu.stat", "usage_usec" }, MICROSECONDS } },
	{ "cpu.usage.kernel", KEPT, { { "cpuacct.stat", "system" }, TICKS }, { { "cpu.stat", "system_usec" }, MICROSECONDS } },
	{ "cpu.usage.user", KEPT, { { "cpuacct.stat", "user" }, TICKS }, { { "cpu.stat", "user_usec" }, MICROSECONDS } },
	{ "cpu.throttling.periods", LEFT_OUT, { { "cpu.stat", "nr_periods" } }, { { "cpu.stat", "nr_periods" } } },
	{ "cpu.throttling.throttledPeriods", LEFT_OUT, { { "cpu.stat", "nr_throttled" } }, { { "cpu.stat", "nr_throttled" } } },
	{ "cpu.throttling.throttledTime", LEFT_OUT, { { "cpu.stat", "throttled_time" } }, { { "cpu.stat", "throttled_usec" }, MICROSECONDS } },
	{ "cpuset.cpu_exclusive", KEPT, { { "cpuset.cpu_exclusive" } } },
	{ "cpuset.mem_hardwall", KEPT, { { "cpuset.mem_hardwall" } } },
	{ "cpuset.mem_exclusive", KEPT, { { "cpuset.mem_exclusive" } } },
	{ "cpuset.memory_migrate", KEPT, { { "cpuset.memory_migrate" } } },
	{ "cpuset.memory_spread_page", KEPT, { { "cpuset.memory_spread_page" } } },
	{ "cpuset.memory_spread_slab", KEPT, { { "cpuset.memory_spread_slab" } } },
	{ "cpuset.memory_pressure", KEPT, { { "cpuset.memory_pressure" } } },
	{ "cpuset.sched_load_balance", KEPT, { { "cpuset.sched_load_balance" } } },
	{ "memory.cache", LEFT_OUT, { { "memory.stat", "cache" } }, { { "memory.stat", "file" } } },
	{ "memory.usage.limit", KEPT, { { "memory.limit_in_bytes" } }, { { "memory.max" } } },
	{ "memory.usage.usage", LEFT_OUT, { { "memory.usage_in_bytes" } }, { { "memory.current" } } },
	{ "memory.usage.max", LEFT_OUT, { { "memory.max_usage_in_bytes" } }, { { "memory.peak" } } },
	{ "memory.usage.failcnt", KEPT, { { "memory.failcnt" } } },
	{ "pids.current", LEFT_OUT, { { "pids.current" } }, { { "pids.current" } } },
	// clang-format on
};

/* The files of a group of counters, by the ends of their names. */
static const struct {
	const char *key, *v1_suffix;
	enum when_zero when_zero;
} v1_memory_counters[] = {
	{ "limit", "limit_in_bytes", KEPT },
	{ "usage", "usage_in_bytes", LEFT_OUT },
	{ "max", "max_usage_in_bytes", LEFT_OUT },
	{ "failcnt", "failcnt", KEPT },
};

struct reader {
	struct arena *arena;
	const struct cgroup *cgroup;
	struct json *data;
};

/* Empty if there is no such file. */
static struct strings read_pieces(const struct reader *r, const char *file, const char *separators)
{
	scoped_buffer struct buffer text = { 0 };

	return split(r->arena, file && cgroup_read(r->cgroup, file, &text) == 0 ? text.data : "", separators);
}

/* Adds the last name of a dotted path, and the objects on the way. */
static struct json *add_at(const struct reader *r, const char *path, enum json_kind kind)
{
	struct strings names = split(r->arena, path, ".");
	struct json *node = r->data;

	for_each(name, names) {
		struct json *child = json_get(node, *name);

		node = child ? child : json_add(node, *name, name[1] ? JSON_OBJECT : kind);
	}
	return node;
}

/* The kernel's own digits, which may have a sign or a point. */
static void add_text(const struct reader *r, const char *path, const char *number)
{
	json_set_scalar(add_at(r, path, JSON_NUMBER), JSON_NUMBER, number);
}

static void add_number(const struct reader *r, const char *path, uint64_t number, enum when_zero when_zero)
{
	if (number != 0 || when_zero == KEPT)
		add_text(r, path, arena_format(r->arena, "%ju", (uintmax_t)number));
}

/* The largest number for "max", and 0 for what is not there. */
static uint64_t read_number(const struct reader *r, struct counter counter)
{
	const char *word = cgroup_word(r->arena, r->cgroup, counter);
	uint64_t value = same(word, "max") ? UINT64_MAX : 0;

	parse_unsigned(word, &value);
	return value;
}

static uint64_t read_file_number(const struct reader *r, const char *file)
{
	return read_number(r, (struct counter){ .file = file });
}

static void add_figures(const struct reader *r)
{
	uint64_t most_pids = read_file_number(r, "pids.max");

	for_each_row(figure, figures) {
		const struct source *source = r->cgroup->version == 2 ? &figure->v2 : &figure->v1;

		add_number(r, figure->path,
			   read_number(r, source->counter) * (source->unit ? source->unit : 1),
			   figure->when_zero);
	}
	add_number(r, "pids.limit", most_pids == UINT64_MAX ? 0 : most_pids, LEFT_OUT);
}

static void add_pairs(const struct reader *r, const char *path, const char *file)
{
	struct strings words = read_pieces(r, file, " \n");

	for (size_t i = 0; i + 1 < words.count; i += 2)
		add_text(r, arena_format(r->arena, "%s.%s", path, words.items[i]), words.items[i + 1]);
}

/* Lines such as "some avg10=0.00 avg60=0.00 avg300=0.00 total=0". */
static void add_pressure(const struct reader *r, const char *section, const char *file)
{
	struct strings lines = read_pieces(r, file, "\n");

	for_each(line, lines) {
		struct strings words = split(r->arena, *line, " =");

		for (size_t i = 1; i + 1 < words.count; i += 2)
			add_text(r,
				 arena_format(r->arena, "%s.psi.%s.%s", section, words.items[0],
					      words.items[i]),
				 words.items[i + 1]);
	}
}

static void add_list(const struct reader *r, const char *path, const char *file)
{
	struct strings words = read_pieces(r, file, " \n");
	uint64_t number;

	for_each(word, words)
		if (parse_unsigned(*word, &number))
			json_add_unsigned(add_at(r, path, JSON_ARRAY), NULL, number);
}

static void add_id_set(const struct reader *r, const char *path, const char *file)
{
	const size_t word_bits = 8 * sizeof(long);
	struct strings lines = read_pieces(r, file, "\n");
	struct id_set set;

	if (lines.count == 0 || !parse_id_set(lines.items[0], &set))
		return;
	for (size_t id = 0; id < 8 * sizeof(set.bits); id++)
		if (set.bits[id / word_bits] >> id % word_bits & 1)
			json_add_unsigned(add_at(r, path, JSON_ARRAY), NULL, id);
}

/* `device` is "8:0". */
static void add_io(const struct reader *r, const char *list, const char *device, const char *op,
		   const char *value)
{
	struct strings numbers = split(r->arena, device, ":");
	struct reader entry = *r;

	if (numbers.count != 2)
		return;
	entry.data =
		json_add(add_at(r, arena_format(r->arena, "blkio.%s", list), JSON_ARRAY), NULL, JSON_OBJECT);

	const struct pair members[] = { { "major", numbers.items[0] },
					{ "minor", numbers.items[1] },
					{ "value", value } };

	json_add_string(entry.data, "op", op);
	for_each_row(member, members)
		if (!same(member->value, "0"))
			add_text(&entry, member->key, member->value);
}

static void add_v1_io(const struct reader *r, const char *list, const char *file)
{
	struct strings lines = read_pieces(r, file, "\n");

	for_each(line, lines) {
		struct strings words = split(r->arena, *line, " ");

		if (words.count == 3)
			add_io(r, list, words.items[0], words.items[1], words.items[2]);
	}
}

static void add_v2_io(const struct reader *r)
{
	static const struct {
		const char *key, *list, *op;
	} counters[] = {
		{ "rbytes", "ioServiceBytesRecursive", "Read" },
		{ "wbytes", "ioServiceBytesRecursive", "Write" },
		{ "rios", "ioServicedRecursive", "Read" },
		{ "wios", "ioServicedRecursive", "Write" },
	};
	struct strings lines = read_pieces(r, "io.stat", "\n");

	for_each(line, lines) {
		struct strings words = split(r->arena, *line, " ");

		for_each_row(counter, counters)
			if (env_find(words, counter->key))
				add_io(r, counter->list, words.items[0], counter->op,
				       env_find(words, counter->key));
	}
}

static void add_v1_counters(const struct reader *r, const char *path, const char *prefix)
{
	for_each_row(counter, v1_memory_counters)
		add_number(r, arena_format(r->arena, "%s.%s", path, counter->key),
			   read_file_number(r, arena_format(r->arena, "%s.%s", prefix, counter->v1_suffix)),
			   counter->when_zero);
}

static void add_hugepages(const struct reader *r)
{
	const struct cgroup_dir *dir = cgroup_dir_for(r->cgroup, "hugetlb");
	scoped_fd int dir_fd = dir ? cgroup_open_dir(dir) : -1;
	bool is_v2 = r->cgroup->version == 2;
	struct strings files = { 0 };

	list_directory(r->arena, dir_fd, DT_REG, &files);
	for_each(file, files) {
		struct strings parts = split(r->arena, *file, ".");

		if (parts.count != 4 || !same(parts.items[0], "hugetlb") ||
		    !ends_with(*file, is_v2 ? ".rsvd.current" : ".rsvd.usage_in_bytes"))
			continue;
		const char *size = arena_format(r->arena, "hugetlb.%s", parts.items[1]);
		struct counter failures = { arena_format(r->arena, "%s.%s", size,
							 is_v2 ? "events" : "rsvd.failcnt"),
					    is_v2 ? "max" : NULL };

		add_number(r, arena_format(r->arena, "%s.usage", size), read_file_number(r, *file), LEFT_OUT);
		add_number(r, arena_format(r->arena, "%s.max", size),
			   read_file_number(r, arena_format(r->arena, "%s.rsvd.max_usage_in_bytes", size)),
			   LEFT_OUT);
		add_number(r, arena_format(r->arena, "%s.failcnt", size), read_number(r, failures), KEPT);
	}
}

static void add_v1(const struct reader *r)
{
	add_list(r, "cpu.usage.percpu", "cpuacct.usage_percpu");
	add_list(r, "cpu.usage.percpu_kernel", "cpuacct.usage_percpu_sys");
	add_list(r, "cpu.usage.percpu_user", "cpuacct.usage_percpu_user");
	add_id_set(r, "cpuset.cpus", "cpuset.cpus");
	add_id_set(r, "cpuset.mems", "cpuset.mems");
	add_v1_counters(r, "memory.swap", "memory.memsw");
	add_v1_counters(r, "memory.kernel", "memory.kmem");
	add_v1_counters(r, "memory.kernelTCP", "memory.kmem.tcp");
	add_v1_io(r, "ioServiceBytesRecursive", "blkio.throttle.io_service_bytes_recursive");
	add_v1_io(r, "ioServicedRecursive", "blkio.throttle.io_serviced_recursive");
}

static void add_v2(const struct reader *r)
{
	uint64_t limit = read_file_number(r, "memory.swap.max");

	/* As on v1, these count memory and swap together. */
	if (__builtin_add_overflow(limit, read_file_number(r, "memory.max"), &limit))
		limit = UINT64_MAX;
	add_number(r, "memory.swap.limit", limit, KEPT);
	add_number(r, "memory.swap.usage",
		   read_file_number(r, "memory.swap.current") + read_file_number(r, "memory.current"),
		   LEFT_OUT);
	add_number(r, "memory.swap.failcnt", 0, KEPT);
	add_v2_io(r);
	add_pressure(r, "cpu", "cpu.pressure");
	add_pressure(r, "memory", "memory.pressure");
	add_pressure(r, "blkio", "io.pressure");
}

void cgroup_add_statistics(const struct cgroup *cgroup, struct json *data)
{
	const char *const sections[] = { "cpu", "cpuset", "memory", "pids", "blkio", "hugetlb", "intel_rdt" };
	const struct reader r = { data->arena, cgroup, data };
	/* The one figure with a sign. */
	struct strings level = read_pieces(&r, "cpuset.sched_relax_domain_level", "\n");

	for_each_row(section, sections)
		json_add(data, *section, JSON_OBJECT);
	json_add(data, "network_interfaces", JSON_NULL);
	add_figures(&r);
	add_text(&r, "cpuset.sched_relax_domain_level", level.count > 0 ? level.items[0] : "0");
	add_pairs(&r, "memory.raw", "memory.stat");
	add_hugepages(&r);
	(cgroup->version == 2 ? add_v2 : add_v1)(&r);
}
