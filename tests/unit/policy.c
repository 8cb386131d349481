#include <sys/resource.h>

#include "network/connection.h"
#include "policy/binds.h"
#include "policy/idle.h"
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

static const char *random_level_text(struct arena *arena, const char *name, const char *base)
{
	const char *const keys[][3] = {
		{ "memory: 1m", "memory: 700M", "memory: 1t" },
		{ "cpus: 0.01", "cpus: 1.5", "cpus: 64" },
		{ "pids: 1", "pids: 150", "pids: 9999" },
		{ "file_size: 1", "file_size: 200m", "file_size: 9g" },
		{ "timeout: 1ms", "timeout: none", "timeout: 9d" },
		{ "lifetime: 1s", "lifetime: 2h", "max_output: 1k" },
		{ "read_only_root: no", "replace_root: no", "replace_root: yes" },
		{ "capabilities: [CAP_KILL]", "capabilities: [CAP_BPF, CAP_KILL]", "redact: no" },
		{ "network: none\n    inbound: any", "allow: [a.test]", "allow: [a.test, b.test]" },
		{ "allow_commands: [a]", "allow_commands: [b]", "allow_commands: []" },
		{ "keep_env: [A]", "keep_env: ['*']", "deny_arguments: [a]" },
		{ "scratch: []", "scratch: [/opt, home]", "sessions: false" },
		{ "seccomp: default", "verdicts: {blocked: run}", "verdicts: {high: refuse}" },
	};
	const char *text = arena_format(arena, "  %s:\n    extends: %s\n", name, base);

	for_each_row(choices, keys)
		if (PICK(0, 1))
			text = arena_format(arena, "%s    %s\n", text, (*choices)[random_below(3)]);
	return text;
}

/* With the levels `a` and `b`. */
static struct policy random_policy(struct arena *arena)
{
	const char *first = random_level_text(arena, "a", level_names[1 + random_below(3)]);
	const char *text = arena_format(
		arena, "levels:\n%s%s", first,
		random_level_text(arena, "b", PICK(0, 1) ? "a" : level_names[1 + random_below(3)]));
	struct policy policy = { 0 };
	struct error err = { 0 };

	policy_parse(arena, text, strlen(text), &policy, &err);
	CHECK_TEXT(err.text, "");
	return policy;
}

static struct level random_level(const struct policy *policy)
{
	const char *const names[] = { "a", "a", "b", "b", "oci", "trusted", "unknown", "untrusted" };
	struct level level = { 0 };
	struct error err;

	CHECK(policy_level(policy, names[random_below(ARRAY_SIZE(names))], &level, &err) == 0);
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
	for (int round = 0; round < rounds(1000); round++) {
		scoped_arena struct arena arena = { 0 };
		struct policy policy = random_policy(&arena);
		struct level level = random_level(&policy);
		const struct limits *most = &level.limits;
		struct spec spec = random_spec(&arena);
		struct freedom before = freedom_of(&spec);
		struct freedom allowed = { { most->memory, most->memory, most->millicpus, most->pids,
					     most->file_size, most->file_size, level.capabilities,
					     !level.read_only_root, [ROOT] = !level.replaces_root } };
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

static bool is_subset(struct strings part, struct strings whole)
{
	for_each(text, part)
		if (!strings_contain(whole.items, *text))
			return false;
	return true;
}

static void check_no_looser(const struct level *after, const struct level *before)
{
	struct limits tightest = after->limits;

	limits_narrow(&tightest, &before->limits);
	CHECK(memcmp(&tightest, &after->limits, sizeof(tightest)) == 0);
	CHECK(is_subset(after->allow, before->allow));
	if (!is_sandbox(before))
		return;
	CHECK(after->read_only_root >= before->read_only_root &&
	      after->replaces_root >= before->replaces_root);
	CHECK(after->no_new_privileges >= before->no_new_privileges && after->redacts >= before->redacts);
	CHECK(after->strict_seccomp >= before->strict_seccomp && after->no_network >= before->no_network);
	CHECK(level_inbound(after) <= level_inbound(before) && after->has_sessions <= before->has_sessions);
	CHECK(is_subset(after->scratch, before->scratch));
	CHECK((after->capabilities & ~before->capabilities) == 0);
	CHECK(is_subset(after->keep_env, before->keep_env) &&
	      is_subset(before->deny_arguments, after->deny_arguments));
	CHECK(!before->commands.applies ||
	      (after->commands.applies && is_subset(after->commands.names, before->commands.names)));
	for (int verdict = 0; verdict < VERDICTS; verdict++)
		CHECK((after->on_verdict[verdict] & ACTION_REFUSE) >=
		      (before->on_verdict[verdict] & ACTION_REFUSE));
}

static void narrowing(struct arena *unused)
{
	for (int round = 0; round < rounds(2000); round++) {
		scoped_arena struct arena arena = { 0 };
		struct policy policy = random_policy(&arena);
		struct level before = random_level(&policy), level = before;
		struct spec spec = { 0 };
		struct error err;

		*list_add(&arena, &spec.annotations) =
			(struct pair){ TRUST_ANNOTATION, random_level(&policy).name };
		CHECK(policy_follow_annotation(&arena, &policy, &spec, &level, &err) == 0);
		check_no_looser(&level, &before);
		before = level;
		policy_demote(&arena, &policy, &level);
		check_no_looser(&level, &before);
		CHECK(level.allow.count == 0 && level.no_network && level.limits.memory <= 512 * MIB);
	}
}

static void saved_files(struct arena *arena)
{
	const char *const texts[] = {
		"levels:\n  unknown:\n    memory: 512m\n    timeout: 2min\n",
		"\xef\xbb\xbf# caf\xc3\xa9\r\n---\r\nlevels:  \r\n  unknown: # mine\r\n    memory: 512M\r\n    timeout: 2MIN",
		"{\"levels\": {\"unknown\": {\"memory\": \"0.5 GiB\", \"timeout\": 120}}}",
	};

	for_each_row(text, texts) {
		struct policy policy = { 0 };
		struct level level = { 0 };
		struct error err;

		CHECK(policy_parse(arena, *text, strlen(*text), &policy, &err) == 0 &&
		      policy_level(&policy, "unknown", &level, &err) == 0);
		CHECK(level.limits.memory == 512 * MIB && level.limits.timeout_ms == 2 * MINUTE_MS &&
		      level.limits.pids == 256);
	}
}

static void inbound_keys(struct arena *arena)
{
	const struct pair cases[] = {
		{ "{extends: unknown}", "host" },
		{ "{extends: untrusted}", "none" },
		{ "{extends: trusted}", "any" },
		{ "{extends: trusted, allow: [a.test]}", "host" },
		{ "{extends: unknown, network: none}", "none" },
		{ "{extends: unknown, network: configured}", "any" },
		{ "{extends: trusted, network: none, inbound: any}", "any" },
		{ "{extends: trusted, inbound: host}", "an error" },
	};

	for_each_row(row, cases) {
		const char *text = arena_format(arena, "levels: {a: %s}", row->key);
		struct policy policy = { 0 };
		struct error err;

		CHECK_TEXT(policy_parse(arena, text, strlen(text), &policy, &err) < 0
				   ? "an error"
				   : word_name(inbound_words, level_inbound(policy.levels.items)),
			   row->value);
	}
}

static void idle_commands(struct arena *arena)
{
	const struct word cases[] = {
		{ "/bin/sleep|infinity", IDLE_FOR_EVER },
		{ "/sbin/docker-init|--|tail|-f|/dev/null", IDLE_FOR_EVER },
		{ "/bin/sh|-c|exec sleep  infinity", IDLE_FOR_EVER },
		{ "bash|-c|while true; do sleep 1000; done", IDLE_FOR_EVER },
		{ "cat", IDLE_FOR_EVER },
		{ "sleep|1d", IDLE_FOR_A_WHILE },
		{ "/usr/local/bin/python3.12|-i", IDLE_AT_PROMPT },
		{ "bash|--login", IDLE_AT_PROMPT },
		{ "sh|-c|./work;/bin/sleep infinity", NOT_IDLE },
		{ "sh|-c|sleep infinity & ./work", NOT_IDLE },
		{ "python|job.py|-i", NOT_IDLE },
		{ "cat|file", NOT_IDLE },
		{ "/cat", NOT_IDLE },
		{ "./sleep|infinity", NOT_IDLE },
		{ "/job/sh|-c|sleep infinity", NOT_IDLE },
		{ "sh|-c| ", NOT_IDLE },
	};

	for_each_row(row, cases)
		CHECK_TEXT(idleness_of(arena, split(arena, row->name, "|")) == row->value ? "right"
											  : row->name,
			   "right");
}

static void swapped_secrets(struct arena *arena)
{
	struct pair secrets[] = { { "sesame", "one" }, { "sesame-seed", "two" } };
	const struct pair cases[] = {
		{ "PUT /?a=b&token=sesame&c HTTP/1.1\r\nAuthorization: Bearer sesame-seed\r\n\r\nsesame",
		  "PUT /?a=b&token=one&c HTTP/1.1\r\nAuthorization: Bearer two\r\n\r\nsesame" },
		{ "GET / HTTP/1.1\r\nx-api-key:sesame\r\nX-Token: sesames\r\n\r\n",
		  "GET / HTTP/1.1\r\nx-api-key:one\r\nX-Token: sesames\r\n\r\n" },
		{ "GET /sesame?token=a&token=sesame HTTP/1.1\r\nCookie: token= sesame\r\n\r\n",
		  "GET /sesame?token=a&token=sesame HTTP/1.1\r\nCookie: token= sesame\r\n\r\n" },
		{ "a file with sesame\r\nin it", "a file with sesame\r\nin it" },
	};

	for_each_row(row, cases) {
		scoped_buffer struct buffer out = { 0 };

		connection_swap_secrets(row->key, strlen(row->key), (struct pairs){ secrets, 2, 2 }, &out);
		CHECK_TEXT(out.data, row->value);
	}
}

static void kubelet_swap(struct arena *arena)
{
	struct level level = level_named("unknown");
	struct resources resources = { 0 };
	struct error err;

	*list_add(arena, &resources.unified) = (struct pair){ "memory.swap.max", "max" };
	CHECK(tighten_update(arena, &resources, &level, &err) == 0);
	CHECK_TEXT(resources.unified.items->value, "0");
	*list_add(arena, &resources.unified) = (struct pair){ "memory.max", "max" };
	CHECK(tighten_update(arena, &resources, &level, &err) < 0);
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
	{ "an annotation chooses a stricter built-in level, and no looser one", annotations },
	{ "neither an annotation nor a demotion loosens any value of any level", narrowing },
	{ "a policy reads the same with a BOM, CRLF, comments or capitals in its units", saved_files },
	{ "a level lets in the host unless it says otherwise, and refuses what it could not enforce", inbound_keys },
	{ "a first command is idle only if it does nothing else", idle_commands },
	{ "a secret is swapped for its stand-in in the head of a request, and nowhere else", swapped_secrets },
	{ "the swap that a kubelet sets becomes none, and a raw memory limit is refused", kubelet_swap },
	{ "a sandbox level refuses sensitive binds, and no others", binds },
	{ "the worst finding or gap decides the verdict", verdicts }
);
// clang-format on
