/* The numbers that the kernel keeps for a cgroup. */
#include "cgroup/driver.h"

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

static int64_t cpu_us(const struct cgroup *cgroup)
{
	int64_t time = cgroup_count(cgroup, driver_of(cgroup)->cpu_time);

	if (time >= 0)
		return time / driver_of(cgroup)->cpu_time_per_us;
	/* A hybrid host's v2 hierarchy counts it too. */
	for_each(dir, cgroup->dirs)
		if (cgroup->version == 1 && is_empty(dir->controllers))
			return cpu_us(&(struct cgroup){ 2, { dir, 1, 1 } });
	return -1;
}

struct cgroup_usage cgroup_usage(const struct cgroup *cgroup)
{
	const struct cgroup_driver *driver = driver_of(cgroup);

	return (struct cgroup_usage){
		.cpu_us = cpu_us(cgroup),
		.memory_peak = cgroup_count(cgroup, driver->memory_peak),
		.oom_kills = cgroup_oom_kills(cgroup),
		.pids_peak = cgroup_count(cgroup, (struct counter){ .file = "pids.peak" }),
		.refused_forks = cgroup_count(cgroup, (struct counter){ "pids.events", "max" }),
	};
}

struct cgroup_load cgroup_load(const struct cgroup *cgroup)
{
	return (struct cgroup_load){ cgroup_count(cgroup, driver_of(cgroup)->memory_now),
				     cgroup_count(cgroup, (struct counter){ .file = "pids.current" }) };
}

int64_t cgroup_memory_held(const struct cgroup *cgroup)
{
	bool is_v2 = cgroup->version == 2;

	return cgroup_count(cgroup, (struct counter){ "memory.stat", is_v2 ? "anon" : "total_rss" }) +
	       cgroup_count(cgroup, (struct counter){ "memory.stat", is_v2 ? "shmem" : "total_shmem" });
}
