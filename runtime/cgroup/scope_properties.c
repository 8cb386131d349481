/* A scope's properties in systemd's terms. A TYPE is D-Bus's, and a list's VALUE is joined by commas. */
#include <inttypes.h>

#include "cgroup/driver.h"
#include "cgroup/scope.h"

#define ANNOTATION "org.systemd.property."
/* systemd keeps a quota in whole percents of a CPU. */
#define QUOTA_STEP_US 10000

/* Anyone can write an annotation, and other properties can run commands on the host (CVE-2024-3154). */
static const struct pair harmless_properties[] = {
	{ "After", "as" },	{ "Before", "as" },    { "DefaultDependencies", "b" },
	{ "Description", "s" }, { "KillSignal", "i" }, { "TimeoutStopUSec", "t" },
	{ "CollectMode", "s" },
};

static void add_property(struct arena *arena, struct strings *words, const char *name, const char *type,
			 const char *value)
{
	*list_add(arena, words) = name;
	*list_add(arena, words) = type;
	*list_add(arena, words) = value;
}

/* From GVariant's text form: `uint64 5`, `true`, `'text'` or `['a', 'b']`. */
static const char *plain_value(struct arena *arena, const char *type, const char *text)
{
	struct strings parts = split(arena, text, same(type, "s") ? "'\"" : " []'\",");

	if (!same(type, "as"))
		return parts.count > 0 ? parts.items[parts.count - 1] : "";
	return join(arena, parts, ",");
}

static int add_annotation(struct arena *arena, struct strings *words, const char *name, const char *text,
			  struct error *err)
{
	uint64_t ms;

	if (same(name, "TimeoutStopSec") && parse_duration(plain_value(arena, "t", text), &ms)) {
		name = "TimeoutStopUSec";
		text = arena_format(arena, "%" PRIu64 "000", ms);
	}
	for_each_row(property, harmless_properties) {
		if (same(property->key, name)) {
			add_property(arena, words, name, property->value,
				     plain_value(arena, property->value, text));
			return 0;
		}
	}
	return fail(err, "annotations: " ANNOTATION "%s is not a property that an annotation may set", name);
}

int scope_properties(struct arena *arena, const struct spec *spec, struct strings *words, struct error *err)
{
	for_each(annotation, spec->annotations) {
		const char *name = after_prefix(annotation->key, ANNOTATION);

		if (name && add_annotation(arena, words, name, annotation->value, err) < 0)
			return -1;
	}
	/* systemd writes that file from this property, which cannot be changed later. */
	for_each(file, spec->os.resources.unified)
		if (same(file->key, "memory.oom.group") && after_prefix(file->value, "1"))
			add_property(arena, words, "OOMPolicy", "s", "kill");
	return 0;
}

/* Each is a word in a cgroup file, and a cgroup has the files of one version. */
static const struct limit {
	const char *name, *type, *file;
	size_t word;
} limits[] = {
	{ "MemoryMax", "t", "memory.max" },
	{ "MemorySwapMax", "t", "memory.swap.max" },
	{ "MemoryHigh", "t", "memory.high" },
	{ "MemoryLow", "t", "memory.low" },
	{ "MemoryMin", "t", "memory.min" },
	{ "TasksMax", "t", "pids.max" },
	{ "CPUWeight", "t", "cpu.weight" },
	{ "IOWeight", "t", "io.weight", 1 },
	{ "AllowedCPUs", "ay", "cpuset.cpus" },
	{ "AllowedMemoryNodes", "ay", "cpuset.mems" },
	{ "MemoryLimit", "t", "memory.limit_in_bytes" },
	{ "CPUShares", "t", "cpu.shares" },
};

static const char *number_text(struct arena *arena, uint64_t number)
{
	return arena_format(arena, "%" PRIu64, number);
}

static void add_quota(struct arena *arena, struct strings *words, struct cpu_limits cpu)
{
	if (cpu.period == 0)
		return;
	uint64_t per_second = (uint64_t)cpu.quota * 1000000 / cpu.period;
	uint64_t rounded = (per_second + QUOTA_STEP_US - 1) / QUOTA_STEP_US * QUOTA_STEP_US;

	add_property(arena, words, "CPUQuotaPeriodUSec", "t", number_text(arena, cpu.period));
	add_property(arena, words, "CPUQuotaPerSecUSec", "t",
		     number_text(arena, cpu.quota < 0 ? UINT64_MAX : rounded));
}

struct strings scope_limits(struct arena *arena, const struct cgroup *cgroup)
{
	struct strings words = { 0 };

	for_each_row(limit, limits) {
		scoped_buffer struct buffer text = { 0 };

		if (cgroup_read(cgroup, limit->file, &text) < 0)
			continue;
		struct strings values = split(arena, text.data, " \n");
		const char *value = limit->word < values.count ? values.items[limit->word] : "";

		add_property(arena, &words, limit->name, limit->type,
			     same(value, "max") ? number_text(arena, UINT64_MAX) : value);
	}
	add_quota(arena, &words, cgroup_limits(arena, cgroup).cpu);
	return words;
}
