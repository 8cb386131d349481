#include <stdlib.h>

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "cli/command.h"
#include "container/config.h"
#include "container/create.h"
#include "sandbox/bundle.h"
#include "sandbox/result.h"

#define EXIT_OWN_FAILURE 125

struct values {
	struct sandbox_request request;
	struct limits limits;
	const char *out;
	bool as_json, stats;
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
	{ "max-output", NULL, "SIZE", set_quantity, AT(limits.output), "stop it once it has printed more", &size_quantity },
	{ "env", NULL, "NAME[=VALUE]", add_text, AT(request.env), "set a variable, or pass on ours" },
	{ "ro", NULL, "SRC[:DST]", add_text, AT(request.read_only), "let it read a file or directory" },
	{ "rw", NULL, "SRC[:DST]", add_text, AT(request.writable), "let it change a file or directory" },
	{ "out", NULL, "DIR", set_text, AT(out), "copy here the files that it leaves in /work" },
	{ "rootfs", NULL, "DIR", set_text, AT(request.rootfs), "take programs and libraries from here, not the host" },
	{ "isolation", NULL, "namespaces|gvisor", set_word, AT(request.isolation), "gvisor adds a kernel of its own, from runsc",
	  isolation_words },
	{ "stats", NULL, NULL, set_switch, AT(stats), "print its usage on stderr every second" },
	{ "json", NULL, NULL, set_switch, AT(as_json), "print one JSON object with the output and the outcome" },
	{ 0 },
};
// clang-format on

static const int status_for_error[] = {
	[ERROR_RUNTIME] = EXIT_OWN_FAILURE, [ERROR_REFUSED] = EXIT_REFUSED,
	[ERROR_NOT_EXECUTABLE] = 126,	    [ERROR_NOT_FOUND] = 127,
	[ERROR_OUTPUT] = EXIT_OWN_FAILURE,
};

/* A login session's cgroup is not the user's, but the user's systemd can make one that is. */
static bool needs_user_scope(struct arena *arena)
{
	const char *runtime_dir = getenv("XDG_RUNTIME_DIR");
	struct cgroup own;
	struct error err;

	if (geteuid() == 0 || is_empty(runtime_dir) ||
	    !file_exists(AT_FDCWD, path_join(arena, runtime_dir, "bus")) ||
	    cgroup_of_process(arena, 0, &own, &err) < 0 ||
	    !file_exists(AT_FDCWD, CGROUP_ROOT "/cgroup.controllers"))
		return false;
	return access(arena_format(arena, CGROUP_ROOT "/%s/../cgroup.procs", own.dirs.items->path), W_OK) < 0;
}

static int plan(const struct invocation *call, struct settings *settings, struct bundle *bundle,
		struct error *err)
{
	struct values *values = call->values;
	struct overrides *overrides = &settings->overrides;
	struct level level;

	values->request.is_whole_machine = true;
	values->request.snippet.operands = call->line.operands;
	values->request.snippet.is_command = call->line.has_separator && !values->request.snippet.code;
	if (policy_level(settings->policy, settings->trust, &level, err) < 0)
		return -1;
	if (!is_sandbox(&level))
		return fail(err, "trust level %s confines nothing: choose untrusted, unknown or trusted",
			    level.name);
	bundle->has_network = level.allow.count + overrides->allow.count > 0;
	if (bundle_plan(bundle, &values->request, err) < 0)
		return -1;
	if (values->out && bundle->shares_work)
		return fail(err, "--out copies from the sandbox's own " WORK_DIRECTORY
				 ", which a share would cover");
	if (bundle->warning)
		tell_user("%s", bundle->warning);
	settings->systemd_cgroup |= needs_user_scope(call->arena);
	overrides->limits = values->limits;
	secrets_keep(call->arena, values->request.env, &overrides->keep_env);
	/* Whoever lists what a script may run means the script to run. A policy's list stays as it is. */
	if (bundle->interpreter && overrides->commands.count > 0 && !level.commands.applies)
		*list_add(call->arena, &overrides->commands) = bundle->interpreter;
	return 0;
}

/* One run, which a tick finds from its task. */
struct run {
	struct launch launch;
	struct bundle *bundle;
	const struct values *values;
	struct error unready; /* why it was stopped before its start, if it was */
};

static void tick(const struct container *c, const struct task *task)
{
	struct run *run = (struct run *)((const char *)task - offsetof(struct run, launch.task));
	struct error ignored;

	if (!task->started_ms) {
		if (bundle_finish(run->bundle, c, (pid_t)task->id.pid, &run->unready) < 0)
			task_stop(run->launch.container, task, ENDED_ERROR, run->unready.text);
		return;
	}
	machine_refresh(&run->bundle->machine, c, &ignored);
	if (run->values->stats)
		(run->values->as_json ? result_print_progress : result_tell_progress)(c, task);
}

static void run_close(struct run *run)
{
	launch_close(&run->launch);
}

static int start_and_wait(struct run *run, struct error *err)
{
	int result = container_run(&run->launch, err);

	return is_empty(run->unready.text) ? result : fail(err, "%s", run->unready.text);
}

static int carry_out(const struct invocation *call, struct run *run, struct artifacts *artifacts,
		     struct error *err)
{
	const struct values *values = call->values;
	struct launch *l = &run->launch;
	struct container *c = l->container;
	const char *id = arena_format(call->arena, "sandbox-%s", l->task.run);
	scoped_fd int out_fd = -1;

	c->state.maker = MADE_BY_MAISBX;
	c->state.first = FIRST_IS_REAPER;
	c->state.isolation = values->request.isolation;
	l->task.on_tick = tick;
	if (config_adopt(c, id, path_join(call->arena, call->settings.root, id), run->bundle->config, err) <
		    0 ||
	    (values->out && (out_fd = artifacts_open_destination(c, values->out, err)) < 0) ||
	    start_and_wait(run, err) < 0 ||
	    (values->out && artifacts_collect(c, l->task.cwd_fd, out_fd, artifacts, err) < 0))
		return -1;
	if (artifacts->hit_limit)
		*list_add(call->arena, &l->task.denied) = "limit:artifacts";
	return 0;
}

static int show(const struct invocation *call, const struct result *result, int status)
{
	struct error err;

	if (!((const struct values *)call->values)->as_json) {
		result_tell(call->arena, result);
		if (isatty(STDERR_FILENO))
			result_summarise(call->arena, result);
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
	struct settings settings = call->settings;
	scoped_bundle struct bundle bundle = { .arena = call->arena };
	struct launch_options how = { .populate = bundle_populate, .context = &bundle };
	scoped_container struct container c = container_new(call->arena, &settings);
	__attribute__((cleanup(run_close))) struct run run = { launch_new(&c, &how), &bundle, values };
	struct task *task = &run.launch.task;
	struct result result = { task, &c.level, &capture };

	run.launch.streams.capture = values->as_json ? &capture : NULL;
	bool ran = plan(call, &settings, &bundle, err) == 0 &&
		   carry_out(call, &run, &result.artifacts, err) == 0;

	if (!ran && task->outcome.ending != ENDED_BLOCKED) {
		task->outcome.ending = ENDED_ERROR;
		task->outcome.message = err->text;
	}
	int status = task->outcome.ending == ENDED_ERROR ? EXIT_OWN_FAILURE : exit_status_of(task);

	status = show(call, &result, ran ? status : status_for_error[err->kind]);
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
