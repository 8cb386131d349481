#include "task/scan_hook.h"

#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "container/config.h"
#include "container/status.h"

#define HOOK_NAME "maisbx-scan-hook"
/* The hook bounds each of its own steps. This is for one that is stuck, beyond the scanners' timeout. */
#define HOOK_OWN_TIME_MS (60 * MINUTE_MS)

/* A prestart hook's state, plus what a hook would otherwise take from a bundle that may have changed. */
static void describe(const struct container *c, const struct task *task, int root_fd, bool input_is_held,
		     struct buffer *out)
{
	struct json *state = container_describe(c, STATUS_CREATING, (pid_t)task->id.pid);
	struct json *process = json_add(state, "process", JSON_OBJECT);

	json_add_string(state, "rootfs", arena_format(c->arena, "/proc/%d/fd/%d", getpid(), root_fd));
	json_add_strings(process, "args", task->process->args.items);
	json_add_strings(process, "env", strings_or_none(task->process->env));
	json_add_string(process, "cwd", task->process->cwd);
	json_add_bool(process, "input_is_held", input_is_held);
	json_print(state, JSON_ONE_LINE, out);
}

/* What to ask the hook, and how to read its answer. */
struct question {
	const char *policy_path;
	const char *const *args;
	struct buffer input;
	const struct schema *schema;
};

static bool is_hook_installed(const struct container *c)
{
	return access(container_helper(c, SCAN_HOOK_IN_TREE), X_OK) == 0;
}

static int ask_hook(const struct container *c, struct question question, void *answer, struct error *err)
{
	const char *path = container_helper(c, SCAN_HOOK_IN_TREE);
	struct strings args = strings_from(
		c->arena,
		(const char *[]){ HOOK_NAME, "--cache",
				  path_join(c->arena, c->settings->root, CACHE_DIRECTORY), "--policy",
				  question.policy_path ? question.policy_path : "/dev/null",
				  c->settings->systemd_cgroup ? "--systemd-cgroup" : NULL, NULL });

	for (const char *const *arg = question.args; arg && *arg; arg++)
		*list_add(c->arena, &args) = *arg;
	scoped_subprocess struct subprocess hook = {
		.path = path,
		.args = args.items,
		.input = question.input,
		.is_interruptible = true,
		.timeout_ms = scan_timeout_ms(&c->policy->scan) + HOOK_OWN_TIME_MS,
	};

	/* Engines would read "no such file or directory" as a missing command. */
	if (!is_hook_installed(c))
		return fail(err, HOOK_NAME " is not installed");
	if (subprocess_run(&hook, err) < 0)
		return -1;
	if (hook.status.code != 0 && hook.status.code != EXIT_REFUSED)
		return subprocess_blame(&hook, err);
	return schema_parse(c->arena, question.schema, hook.output.data, hook.output.length, answer, err);
}

static void scan_task(const struct container *c, struct task *task, int root_fd, bool input_is_held)
{
	scoped_buffer struct buffer state = { 0 };
	struct error err;

	if (c->state.maker == MADE_BY_SCAN)
		return;
	task->scanned = true;
	describe(c, task, root_fd, input_is_held, &state);
	if (ask_hook(c, (struct question){ config_policy_path(c), NULL, state, &scan_report_schema },
		     &task->scan, &err) == 0)
		return;
	task->scan = (struct scan_report){ .verdict = VERDICT_UNSCANNED };
	*list_add(c->arena, &task->scan.skipped) = arena_format(c->arena, "the scan failed: %s", err.text);
	/* Code can make a hook fail, but it cannot make one missing. */
	if (is_hook_installed(c))
		scan_note_failure(c->arena, &c->policy->scan, &task->scan, task->scan.skipped.items[0],
				  SCAN_USUAL_ADVICE);
}

void scan_hook_on_task(const struct container *c, struct task *task, int root_fd)
{
	scan_task(c, task, root_fd, false);
}

void scan_hook_on_held_task(const struct container *c, struct task *task, int root_fd)
{
	scan_task(c, task, root_fd, true);
}

/* With no container there is no saved copy of the policy, and its file may have been a pipe. */
static int ask_alone(struct arena *arena, const struct settings *settings, const char *const *args,
		     const struct schema *schema, void *answer, struct error *err)
{
	const struct container c = { .arena = arena, .settings = settings, .policy = settings->policy };
	struct buffer policy = { (char *)c.policy->text, c.policy->length };

	return ask_hook(&c, (struct question){ "/dev/stdin", args, policy, schema }, answer, err);
}

int scan_hook_on_paths(struct arena *arena, const struct settings *settings, struct strings paths,
		       struct scan_report *report, struct error *err)
{
	struct strings args = strings_from(arena, (const char *[]){ "--", NULL });

	for_each(path, paths)
		*list_add(arena, &args) = *path;
	return ask_alone(arena, settings, args.items, &scan_report_schema, report, err);
}

int scan_hook_list_scanners(struct arena *arena, const struct settings *settings,
			    struct scanner_states *states, struct error *err)
{
	return ask_alone(arena, settings, (const char *[]){ "--list", NULL }, AS_LIST(&scanner_state_schema),
			 states, err);
}

int scan_hook_decide(const struct container *c, struct task *task, bool *demote, struct error *err)
{
	unsigned action = task->scanned ? c->level.on_verdict[task->scan.verdict] : ACTION_RUN;
	const char *verdict = word_name(verdict_words, task->scan.verdict);
	const char *reason = verdict_reason(c->arena, &task->scan);
	const char *refusal = task->scanned ? scan_refusal(c->arena, &c->level, &task->scan) : NULL;

	*demote = action & ACTION_DEMOTE;
	/* It may have cut the scan short. */
	if (check_interrupts(err) < 0)
		return -1;
	if (refusal)
		return fail_as(err, ERROR_REFUSED, "refused by the scan (verdict %s, trust level %s): %s",
			       verdict, c->level.name, refusal);
	if (action & ACTION_DEMOTE)
		task->warning = arena_format(c->arena, "running as %s (verdict %s): %s", STRICTEST_LEVEL,
					     verdict, reason);
	else if (action & ACTION_WARN)
		task->warning = arena_format(c->arena, "running with the verdict %s: %s", verdict, reason);
	if (action & ACTION_WARN)
		log_warning("%s", task->warning);
	return 0;
}
