#include "cgroup/scope.h"

#include <inttypes.h>
#include <linux/magic.h>

#include "base/clock.h"
#include "base/subprocess.h"
#include "cgroup/driver.h"

#define REMOVAL_TIMEOUT_MS (3 * SECOND_MS)
/* systemd keeps a quota in whole percents of a CPU. */
#define QUOTA_STEP_US 10000

static const struct field scope_fields[] = {
	FIELD(scope, "unit", unit, AS_STRING),
	FIELD(scope, "slice", slice, AS_STRING),
	FIELD(scope, "of_user", of_user, AS_BOOL),
	{ 0 },
};

const struct schema scope_schema = OBJECT_SCHEMA(struct scope, scope_fields, NULL);

int scope_name(struct arena *arena, const char *path, const char *id, bool of_user, struct scope *scope,
	       struct error *err)
{
	char *name = is_empty(path) ? arena_format(arena, ":maisbx:%s", id) : arena_format(arena, "%s", path);
	const char *slice = strsep(&name, ":"), *prefix = strsep(&name, ":");

	if (is_empty(name) || strchr(name, ':') || (!is_empty(slice) && !ends_with(slice, ".slice")))
		return fail(err,
			    "linux.cgroupsPath: with --systemd-cgroup it is slice:prefix:name, not \"%s\"",
			    path);
	if (ends_with(name, ".slice"))
		return fail(err,
			    "linux.cgroupsPath: the container's own unit must be a scope, not the slice %s",
			    name);
	*scope = (struct scope){
		.unit = arena_format(arena, "%s-%s.scope", prefix, name),
		.slice = !is_empty(slice) ? slice
			 : of_user	  ? "user.slice"
					  : "system.slice",
		.of_user = of_user,
	};
	return 0;
}

int scope_check_host(struct error *err)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, CGROUP_ROOT);

	if (!is_on_filesystem(root_fd, CGROUP2_SUPER_MAGIC))
		return fail(
			err,
			"--systemd-cgroup needs cgroup v2: use the engine's cgroupfs driver on this host");
	return 0;
}

static int ask(const char *helper, const struct scope *scope, const char *verb, const char *const *words,
	       struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct strings args =
		strings_from(&arena, (const char *[]){ SYSTEMD_HELPER, scope->of_user ? "user" : "system",
						       verb, scope->unit, NULL });

	for (; *words; words++)
		*list_add(&arena, &args) = *words;

	scoped_subprocess struct subprocess run = { .path = helper, .args = args.items };

	return subprocess_check(&run, err) < 0 ? fail_while(err, "systemd: %s %s", verb, scope->unit) : 0;
}

int scope_start(const char *helper, const struct scope *scope, pid_t pid, struct error *err)
{
	scoped_mem char *number = xformat("%d", pid);

	return ask(helper, scope, "start", (const char *[]){ scope->slice, number, NULL }, err);
}

int scope_attach(const char *helper, const struct scope *scope, const char *subgroup, pid_t pid,
		 struct error *err)
{
	scoped_mem char *number = xformat("%d", pid);

	return ask(helper, scope, "attach", (const char *[]){ subgroup, number, NULL }, err);
}

/* Each is a word in a cgroup file. */
static const struct property {
	const char *name, *file;
	size_t word;
} properties[] = {
	{ "MemoryMax", "memory.max" },	     { "MemorySwapMax", "memory.swap.max" },
	{ "MemoryHigh", "memory.high" },     { "MemoryLow", "memory.low" },
	{ "MemoryMin", "memory.min" },	     { "TasksMax", "pids.max" },
	{ "CPUWeight", "cpu.weight" },	     { "CPUQuotaPeriodUSec", "cpu.max", 1 },
	{ "CPUQuotaPerSecUSec", "cpu.max" }, { "IOWeight", "io.weight", 1 },
	{ "AllowedCPUs", "cpuset.cpus" },    { "AllowedMemoryNodes", "cpuset.mems" },
};

/* NULL when the cgroup does not have that control. */
static const char *value_of(struct arena *arena, const struct cgroup *cgroup, const struct property *property)
{
	scoped_buffer struct buffer text = { 0 };
	uint64_t quota, period;

	if (cgroup_read(cgroup, property->file, &text) < 0)
		return NULL;
	struct strings words = split(arena, text.data, " \n");
	const char *word = property->word < words.count ? words.items[property->word] : "";

	if (same(word, "max"))
		return arena_format(arena, "%" PRIu64, UINT64_MAX);
	if (same(property->name, "CPUQuotaPerSecUSec") && words.count == 2 && parse_unsigned(word, &quota) &&
	    parse_unsigned(words.items[1], &period) && period > 0)
		return arena_format(arena, "%" PRIu64,
				    (quota * 1000000 / period + QUOTA_STEP_US - 1) / QUOTA_STEP_US *
					    QUOTA_STEP_US);
	return word;
}

int scope_keep_limits(const char *helper, const struct scope *scope, const struct cgroup *cgroup,
		      struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct strings words = { 0 };

	for_each_row(property, properties) {
		const char *value = value_of(&arena, cgroup, property);

		if (value) {
			*list_add(&arena, &words) = property->name;
			*list_add(&arena, &words) = value;
		}
	}
	return words.count > 0 ? ask(helper, scope, "set", words.items, err) : 0;
}

void scope_await_removal(const struct cgroup *cgroup)
{
	uint64_t deadline = now_ms() + REMOVAL_TIMEOUT_MS;

	for_each(dir, cgroup->dirs) {
		scoped_mem char *path = xformat(CGROUP_ROOT "/%s", dir->path);

		while (file_exists(AT_FDCWD, path) && pause_before_retry(deadline))
			;
	}
}
