/*
 * An OCI prestart hook: scans the code that a container is about to run. It reads the container's state on
 * stdin, prints a report, and exits with 123 for the verdict `blocked`. docs/scanning.md has the details.
 */

#include "bandit.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/log.h"
#include "spec/checks.h"

struct command {
	struct strings args, env;
	const char *cwd;
};

/* maisbx adds `rootfs` and `process` to the standard state. Else they come from the bundle. */
struct state {
	const char *bundle, *rootfs;
	uint32_t pid;
	struct command process;
};

static const struct field command_fields[] = {
	REQUIRED(command, "args", args, AS_STRINGS),
	FIELD(command, "env", env, AS_STRINGS),
	REQUIRED(command, "cwd", cwd, AS_ABSOLUTE_PATH),
	{ 0 },
};

static const struct field state_fields[] = {
	FIELD(state, "bundle", bundle, AS_STRING),
	FIELD(state, "rootfs", rootfs, AS_STRING),
	FIELD(state, "pid", pid, AS_U32),
	FIELD(state, "process", process, AS_OBJECT(struct command, command_fields, NULL)),
	{ 0 },
};

static int read_into_state(struct arena *arena, const char *path, struct json **root, struct state *state,
			   struct error *err)
{
	if (json_parse_file(arena, AT_FDCWD, path, NULL, root, err) < 0)
		return -1;
	return schema_decode(AS_OBJECT(struct state, state_fields, NULL), *root, state, err);
}

static int read_state(struct arena *arena, struct state *state, struct error *err)
{
	struct state config = { 0 };
	struct json *root;

	if (read_into_state(arena, "-", &root, state, err) < 0)
		return -1;
	if (state->rootfs && state->process.args.count > 0)
		return 0;
	if (!state->bundle || !state->pid)
		return fail(err, "the state on stdin needs a bundle and a pid");
	if (read_into_state(arena, path_join(arena, state->bundle, "config.json"), &root, &config, err) < 0)
		return -1;
	const char *root_path = json_get_string(json_get(root, "root"), "path");

	if (!root_path || config.process.args.count == 0)
		return fail(err, "config.json needs root.path and process.args");
	state->process = config.process;
	/* At this stage the container's mounts are made, and its process has not yet moved into them. */
	state->rootfs = arena_format(arena, "/proc/%u/root%s", state->pid,
				     path_join(arena, state->bundle, root_path));
	return 0;
}

static void scan_sources(struct target *target, int cache_fd, struct scan_report *report)
{
	struct arena *arena = target->arena;

	report->skipped = target->skipped;
	report->cached = target->python.count > 0;
	for_each(source, target->python) {
		struct digest digest = digest_of(source->text, source->length);
		struct error err;
		bool cached = false;

		source->sha256 = arena_format(arena, "%s", digest.hex);
		*list_add(arena, &report->files) = (struct scanned_file){ source->name, source->sha256 };
		if (bandit_scan(arena, source, cache_fd, report, &cached, &err) < 0)
			*list_add(arena, &report->skipped) =
				arena_format(arena, "Bandit did not scan %s: %s", source->name, err.text);
		report->cached &= cached;
	}
	report->verdict = verdict_of(report);
}

static int scan(struct arena *arena, const char *cache, struct error *err)
{
	struct state state = { 0 };
	struct scan_report report = { 0 };

	if (read_state(arena, &state, err) < 0)
		return -1;

	scoped_fd int cache_fd = cache ? open_private_directory(cache, true, err) : -1;
	scoped_fd int root_fd = open(state.rootfs, O_PATH | O_DIRECTORY | O_CLOEXEC);
	const char *search_path = env_find(state.process.env, "PATH");
	struct target target = { arena, root_fd, state.process.cwd, search_path ? search_path : "" };

	if (root_fd < 0)
		return fail_errno(err, "open the container's root");
	target_find(&target, state.process.args.items);
	scan_sources(&target, cache_fd, &report);
	if (json_write(STDOUT_FILENO, schema_encode(arena, &scan_report_schema, &report), JSON_ONE_LINE) < 0)
		return fail_errno(err, "write the report");
	if (report.verdict != VERDICT_BLOCKED)
		return 0;
	tell_user("refused by the scan: %s", verdict_reason(arena, &report));
	return EXIT_REFUSED;
}

int main(int argc, char **argv)
{
	scoped_arena struct arena arena = { 0 };
	bool has_cache = argc == 3 && same(argv[1], "--cache");
	struct error err;
	int status = argc > 1 && !has_cache ? fail(&err, "usage: maisbx-scan-hook [--cache DIR] < STATE")
					    : scan(&arena, has_cache ? argv[2] : NULL, &err);

	if (status < 0)
		tell_user("%s", err.text);
	return status < 0 ? 1 : status;
}
