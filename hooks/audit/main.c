/*
 * An OCI hook that records another runtime's containers in the audit log. It reads the container's state on
 * stdin. docs/audit.md has the details.
 */
#include <stdio.h>

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "cli/options.h"
#include "container/events.h"
#include "spec/checks.h"
#include "task/records.h"

#define MEMO_VERSION 1

struct hook_state {
	const char *id, *status, *bundle;
	struct pairs annotations;
};

static const struct field state_fields[] = {
	REQUIRED(hook_state, "id", id, AS_STRING),
	REQUIRED(hook_state, "status", status, AS_STRING),
	REQUIRED(hook_state, "bundle", bundle, AS_ABSOLUTE_PATH),
	FIELD(hook_state, "annotations", annotations, AS_MAP(AS_STRING)),
	{ 0 },
};

/* Only these, so that a config with settings that maisbx refuses is still recorded. */
static const struct field process_fields[] = {
	FIELD(process, "args", args, AS_STRINGS),
	FIELD(process, "env", env, AS_STRINGS),
	{ 0 },
};

// clang-format off
static const struct option options[] = {
	{ "audit-dir", NULL, "DIR", set_text, offsetof(struct settings, audit_dir), "where the audit log is" },
	{ "policy", NULL, "FILE", set_text, offsetof(struct settings, policy_path), "by default " SYSTEM_POLICY },
	{ 0 },
};
// clang-format on

/* Each call is a new process, so a file in the log's directory carries the decision to the outcome. */
static const char *memo_name(const struct container *c)
{
	const char *identity = arena_format(c->arena, "%s\n%s", c->state.id, c->state.bundle);
	struct digest digest = digest_of(identity, strlen(identity));

	return arena_format(c->arena, "hook-%.32s", digest.hex);
}

static int save_memo(const struct container *c, const struct task *task, struct error *err)
{
	struct json *memo = json_new(c->arena, JSON_OBJECT);
	scoped_buffer struct buffer text = { 0 };
	const char *name = memo_name(c);

	json_add_unsigned(memo, "version", MEMO_VERSION);
	json_add_string(memo, "run", task->run);
	json_attach(memo, "decided", decision_summary(c, task));
	json_print(memo, JSON_ONE_LINE, &text);
	if (replace_file(c->audit.dir_fd, name, arena_format(c->arena, "%s.new", name), 0600, text.data,
			 text.length) < 0)
		return fail_errno(err, "write %s/%s", c->audit.path, name);
	return 0;
}

static int record_creation(struct container *c, struct error *err)
{
	struct task task = task_new(c->arena);
	struct json *config, *section;

	task.process = c->spec->process = arena_alloc(c->arena, sizeof(struct process));
	if (policy_level(c->policy, "oci", &c->level, err) < 0 ||
	    json_parse_file(c->arena, AT_FDCWD, path_join(c->arena, c->state.bundle, "config.json"),
			    &c->config_text, &config, err) < 0)
		return -1;
	if ((section = json_get(config, "process")) &&
	    schema_decode(AS_OBJECT(struct process, process_fields, NULL), section, task.process, err) < 0)
		return fail_while(err, "config.json");
	return record_decision(c, &task, NULL, err) < 0 ? -1 : save_memo(c, &task, err);
}

static int record_end(struct container *c, struct error *err)
{
	struct task task = task_new(c->arena);
	struct json *memo;
	uint64_t version;

	if (audit_open_directory(&c->audit, err) < 0)
		return -1;
	/* With no memo there is no decision that is owed an outcome. */
	if (json_parse_file(c->arena, c->audit.dir_fd, memo_name(c), NULL, &memo, err) == 0 &&
	    json_get_unsigned(memo, "version", &version) && version == MEMO_VERSION &&
	    json_get(memo, "decided")) {
		task.run = json_get_string(memo, "run");
		task.outcome.message = "a hook is not told how the process ended";
		unlinkat(c->audit.dir_fd, memo_name(c), 0);
		if (record_outcome_of(c, &task, json_get(memo, "decided"), err) < 0 ||
		    unsynced_finish(&task.unsynced, &task.receipt, err) < 0)
			return -1;
	}
	record_event(c, "delete", NULL);
	return 0;
}

static int prepare(struct container *c, struct settings *s, const char **status, struct error *err)
{
	struct hook_state state = { 0 };
	struct json *root;

	if (json_parse_file(c->arena, AT_FDCWD, "-", NULL, &root, err) < 0 ||
	    schema_decode(AS_OBJECT(struct hook_state, state_fields, NULL), root, &state, err) < 0)
		return fail_while(err, "the container's state");
	if (policy_choose(c->arena, s->policy_path, &c->policy, err) < 0)
		return -1;
	c->state.id = state.id;
	c->state.bundle = state.bundle;
	c->spec = arena_value(c->arena, struct spec, .annotations = state.annotations);
	c->audit.path = is_empty(s->audit_dir) ? default_audit_dir(c->arena) : s->audit_dir;
	*status = state.status;
	return c->audit.path ? absolute_path(c->arena, &c->audit.path, err) : 0;
}

static int run(struct arena *arena, char **args, struct error *err)
{
	struct settings settings = { 0 };
	scoped_container struct container c = container_new(arena, &settings);
	struct command_line line = { 0 };
	const char *status;

	if (options_parse(arena, args, &(struct option_group){ options, &settings }, 1, false, &line, err) <
	    0)
		return -1;
	if (line.wants_help) {
		puts("usage: maisbx-audit-hook [FLAGS] < STATE\n\nFlags:");
		options_print(options);
		return 0;
	}
	if (line.operands.count > 0)
		return fail(err, "usage: maisbx-audit-hook [FLAGS] < STATE");
	if (prepare(&c, &settings, &status, err) < 0)
		return -1;
	if (same(status, "running"))
		return fail(err,
			    "the container is already running: use the stages createRuntime and poststop");
	bool has_ended = same(status, "stopped");

	if ((has_ended ? record_end(&c, err) : record_creation(&c, err)) == 0)
		return 0;
	if (!has_ended && record_is_required(&c))
		return fail_while(err, "the policy runs nothing unrecorded");
	tell_user("not recorded: %s", err->text);
	return 0;
}

int main(int argc, char **argv)
{
	scoped_arena struct arena arena = { 0 };
	struct error err;

	if (argc > 0 && run(&arena, argv + 1, &err) == 0)
		return 0;
	if (argc > 0)
		tell_user("%s", err.text);
	return 1;
}
