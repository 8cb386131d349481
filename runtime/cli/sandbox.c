#include "base/log.h"
#include "cli/command.h"
#include "container/config.h"
#include "container/create.h"
#include "sandbox/bundle.h"
#include "sandbox/result.h"

#define EXIT_OWN_FAILURE 125

struct values {
	struct sandbox_request request;
	struct limits limits;
	bool as_json;
};

// clang-format off
#define AT(member) offsetof(struct values, member)
static const struct option options[] = {
	{ "code", "c", "CODE", set_text, AT(request.snippet.code), "run this text in place of a file" },
	{ "lang", NULL, "python|shell|node", set_word, AT(request.snippet.language),
	  "by default, from the file's name or first line", language_words },
	{ "timeout", NULL, "TIME", set_quantity, AT(limits.timeout_ms), "stop it after this long", &duration_quantity },
	{ "memory", NULL, "SIZE", set_quantity, AT(limits.memory), "the memory limit", &memory_quantity },
	{ "cpus", NULL, "N", set_quantity, AT(limits.millicpus), "the CPU limit", &cpus_quantity },
	{ "pids", NULL, "N", set_quantity, AT(limits.pids), "the most processes and threads", &pids_quantity },
	{ "env", NULL, "NAME[=VALUE]", add_text, AT(request.env), "set a variable, or pass on ours" },
	{ "ro", NULL, "SRC[:DST]", add_text, AT(request.read_only), "let it read a file or directory" },
	{ "rw", NULL, "SRC[:DST]", add_text, AT(request.writable), "let it change a file or directory" },
	{ "rootfs", NULL, "DIR", set_text, AT(request.rootfs), "take programs and libraries from here, not the host" },
	{ "json", NULL, NULL, set_switch, AT(as_json), "print one JSON object with the output and the outcome" },
	{ 0 },
};
// clang-format on

static const int status_for_error[] = {
	[ERROR_RUNTIME] = EXIT_OWN_FAILURE,
	[ERROR_REFUSED] = EXIT_REFUSED,
	[ERROR_NOT_EXECUTABLE] = 126,
	[ERROR_NOT_FOUND] = 127,
};

static int run_request(const struct invocation *call, struct launch *l, struct bundle *bundle,
		       struct error *err)
{
	struct values *values = call->values;
	struct container *c = l->container;
	const char *id = arena_format(call->arena, "sandbox-%s", l->task.run);

	values->request.snippet.operands = call->line.operands;
	values->request.snippet.is_command = call->line.has_separator && !values->request.snippet.code;
	c->is_disposable = true;
	if (bundle_plan(bundle, &values->request, err) < 0 ||
	    config_adopt(c, id, path_join(call->arena, call->settings.root, id), bundle->config, err) < 0)
		return -1;
	if (!is_sandbox(&c->level))
		return fail(err, "trust level %s confines nothing: choose untrusted, unknown or trusted",
			    c->level.name);
	return container_run(l, err);
}

static int show(const struct invocation *call, const struct result *result, int status)
{
	struct error err;

	if (!((const struct values *)call->values)->as_json) {
		result_tell(call->arena, result);
	} else if (print_json(result_to_json(call->arena, result), JSON_ONE_LINE, &err) < 0) {
		log_error(err.text);
		return EXIT_OWN_FAILURE;
	}
	return status;
}

static int sandbox(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	__attribute__((cleanup(capture_free))) struct capture capture = { .truncated = false };
	struct bundle bundle = { .arena = call->arena };
	struct launch_options how = { .populate = bundle_populate, .context = &bundle };
	struct settings settings = call->settings;
	scoped_container struct container c = container_new(call->arena, &settings);
	scoped_launch struct launch l = launch_new(&c, &how);

	settings.overrides.limits = values->limits;
	secrets_keep(call->arena, values->request.env, &settings.overrides.keep_env);
	l.streams.capture = values->as_json ? &capture : NULL;
	bool ran = run_request(call, &l, &bundle, err) == 0;

	if (!ran && l.task.outcome.ending != ENDED_BLOCKED) {
		l.task.outcome.ending = ENDED_ERROR;
		l.task.outcome.message = err->text;
	}
	int status = l.task.outcome.ending == ENDED_ERROR ? EXIT_OWN_FAILURE : exit_status_of(&l.task);

	status = show(call, &(struct result){ &l.task, &c.level, &capture },
		      ran ? status : status_for_error[err->kind]);
	if (!ran)
		yield_to_interrupts();
	return status;
}

/* For what goes wrong before there is anything to run. */
static int report(const struct invocation *call, const struct error *err)
{
	struct task task = task_new(call->arena);

	task.outcome.ending = ENDED_ERROR;
	task.outcome.message = err->text;
	return show(call,
		    &(struct result){ &task, &(struct level){ 0 }, &(struct capture){ .truncated = false } },
		    EXIT_OWN_FAILURE);
}

const struct command sandbox_command = {
	.name = "sandbox",
	.operands = "FILE [ARGUMENT...] | -c CODE [ARGUMENT...] | -- COMMAND...",
	.most_operands = ANY_COUNT,
	.summary = "Scan, confine, run and record one piece of code",
	WITH_OPTIONS(options, struct values),
	.run = sandbox,
	.report = report,
	.flags_end_at_operand = true,
	.takes_global_flags = true,
	.enters_container = true,
	.default_trust = "unknown",
};
