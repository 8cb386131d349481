#include <sys/resource.h>

#include "policy/binds.h"
#include "policy/policy.h"
#include "policy/tighten.h"
#include "unit.h"

static const char *const level_names[] = { "oci", "trusted", "unknown", "untrusted" };

static struct level level_named(const char *name)
{
	struct level level = { 0 };
	struct error err;

	CHECK(policy_level(&builtin_policy, name, &level, &err) == 0);
	return level;
}

static struct spec random_spec(struct arena *arena)
{
	struct spec spec = { .process = arena_alloc(arena, sizeof(struct process)),
			     .root.readonly = PICK(0, 1) };
	struct resources *resources = &spec.os.resources;
	uint64_t file_size = (uint64_t)PICK(0, 1000, 1L << 40, -1);

	resources->memory.limit = PICK(-1, 0, 1L << 20, 1L << 30, 1L << 40);
	resources->memory.swap = PICK(-1, 0, resources->memory.limit);
	resources->cpu.quota = PICK(-1, 0, 1000, 150000, 1L << 40);
	resources->cpu.period = (uint64_t)PICK(0, 1000, 100000, 1000000);
	resources->pids.limit = PICK(0, 1) ? arena_value(arena, int64_t, PICK(-1, 0, 5, 200, 100000)) : NULL;
	spec.process->user.uid = (uint32_t)PICK(0, 7);
	spec.process->no_new_privileges = PICK(0, 1);
	spec.process->capabilities = arena_value(arena, struct capabilities, (uint64_t)PICK(0, -1));
	*list_add(arena, &spec.process->rlimits) = (struct rlimit_spec){ RLIMIT_FSIZE, file_size, file_size };
	*list_add(arena, &spec.mounts) =
		(struct mount){ .type = "tmpfs", .size = (uint64_t)PICK(0, 4096, 1L << 40) };
	return spec;
}

enum {
	MEMORY,
	SWAP,
	CPU,
	PIDS,
	FILE_SIZE,
	TMPFS,
	CAPABILITIES,
	WRITABLE,
	PRIVILEGES,
	ROOT,
	FREEDOMS
};

/* How much of each thing a spec allows. */
struct freedom {
	uint64_t of[FREEDOMS];
};

static uint64_t or_endless(int64_t limit)
{
	return limit > 0 ? (uint64_t)limit : UINT64_MAX;
}

static struct freedom freedom_of(const struct spec *spec)
{
	const struct resources *r = &spec->os.resources;

	return (struct freedom){ {
		[MEMORY] = or_endless(r->memory.limit),
		[SWAP] = or_endless(r->memory.swap),
		[CPU] = or_endless(r->cpu.quota * 1000 /
				   (int64_t)(r->cpu.period ? r->cpu.period : DEFAULT_CPU_PERIOD)),
		[PIDS] = r->pids.limit ? (uint64_t)*r->pids.limit : UINT64_MAX,
		[FILE_SIZE] = spec->process->rlimits.items->hard,
		[TMPFS] = or_endless((int64_t)spec->mounts.items->size),
		[CAPABILITIES] = spec->process->capabilities->bounding,
		[WRITABLE] = !spec->root.readonly,
		[PRIVILEGES] = !spec->process->no_new_privileges,
		[ROOT] = spec->process->user.uid == 0,
	} };
}

static void only_tightens(struct arena *unused)
{
	for (int round = 0; round < 1000; round++) {
		scoped_arena struct arena arena = { 0 };
		struct level level = level_named(level_names[random_below(ARRAY_SIZE(level_names))]);
		const struct limits *most = &level.limits;
		struct spec spec = random_spec(&arena);
		struct freedom before = freedom_of(&spec);
		struct freedom allowed = { { most->memory, most->memory, most->millicpus, most->pids,
					     most->file_size,
					     most->file_size, [ROOT] = !level.replaces_root } };
		struct error err;

		CHECK(tighten_spec(&arena, &spec, &level, &err) == 0);
		struct freedom after = freedom_of(&spec);

		for (int i = 0; i < FREEDOMS; i++)
			CHECK(is_sandbox(&level) ? after.of[i] <= before.of[i] && after.of[i] <= allowed.of[i]
						 : after.of[i] == before.of[i]);
	}
}

static void annotations(struct arena *arena)
{
	for_each_row(given, level_names) {
		for_each_row(asked, level_names) {
			struct level level = level_named(*given);
			struct spec spec = { 0 };
			struct error err;

			*list_add(arena, &spec.annotations) = (struct pair){ TRUST_ANNOTATION, *asked };
			CHECK(policy_follow_annotation(arena, &builtin_policy, &spec, &level, &err) == 0);
			CHECK_TEXT(level.name, asked > given ? *asked : *given);
		}
	}
}

static void binds(struct arena *arena)
{
	const char *const refused[] = {
		"/",	    "/etc",    "/home",		"/home/a", "/home/a/.aws/config",
		"/root",    "/run",    "/run/user/7",	"/var",	   "/var/lib/docker",
		"/dev/sda", "/proc/1", "/a/docker.sock"
	};
	const char *const allowed[] = { "/usr",
					"/etc/alternatives",
					"/home/a/project",
					"/root/project",
					"/tmp",
					"/devices",
					"/dev/null",
					"/dev/shm/a",
					"/run/user/7/containers/a",
					"/var/lib/docker/volumes/a/_data" };
	struct level level = level_named("trusted"), oci = level_named("oci");
	struct error err;

	for_each_row(path, refused)
		CHECK(binds_check(arena, *path, &level, &err) < 0 &&
		      binds_check(arena, *path, &oci, &err) == 0);
	for_each_row(path, allowed)
		CHECK(binds_check(arena, *path, &level, &err) == 0);
}

static void verdicts(struct arena *arena)
{
	struct scan_report report = { 0 };

	CHECK(verdict_of(&report) == VERDICT_NONE);
	list_add(arena, &report.files);
	list_add(arena, &report.findings)->severity = SEVERITY_LOW;
	CHECK(verdict_of(&report) == VERDICT_LOW);
	list_add(arena, &report.findings)->severity = SEVERITY_MEDIUM;
	CHECK(verdict_of(&report) == VERDICT_HIGH);
	list_add(arena, &report.skipped);
	CHECK(verdict_of(&report) == VERDICT_UNSCANNED);
	list_add(arena, &report.findings)->severity = SEVERITY_HIGH;
	CHECK(verdict_of(&report) == VERDICT_BLOCKED);
}

// clang-format off
UNIT_TESTS(
	{ "a level holds any config within its limits and loosens nothing, and oci changes nothing",
	  only_tightens },
	{ "no annotation loosens a level", annotations },
	{ "a sandbox level refuses sensitive binds, and no others", binds },
	{ "the worst finding or gap decides the verdict", verdicts }
);
// clang-format on
