#include "container/gate.h"

#include "base/file.h"
#include "base/log.h"
#include "base/subprocess.h"

#define HOOK_NAME "maisbx-scan-hook"
/* The hook gives each scanner less than this. */
#define HOOK_TIMEOUT_MS (3 * MINUTE_MS)

/* A prestart hook's state, plus what a hook would otherwise take from a bundle that may have changed. */
static void describe(const struct container *c, const struct task *task, int root_fd, struct buffer *out)
{
	struct json *state = container_describe(c, STATUS_CREATING, (pid_t)task->id.pid);
	struct json *process = json_add(state, "process", JSON_OBJECT);

	json_add_string(state, "rootfs", arena_format(c->arena, "/proc/%d/fd/%d", getpid(), root_fd));
	json_add_strings(process, "args", task->process->args.items);
	json_add_strings(process, "env", strings_or_none(task->process->env));
	json_add_string(process, "cwd", task->process->cwd);
	json_print(state, JSON_ONE_LINE, out);
}

static int run_hook(const struct container *c, struct task *task, int root_fd, struct error *err)
{
	scoped_fd int cache_fd = container_open_cache(c);
	scoped_buffer struct buffer state = { 0 };

	describe(c, task, root_fd, &state);

	const char *args[] = { HOOK_NAME, cache_fd < 0 ? NULL : "--cache",
			       path_join(c->arena, c->settings->root, CACHE_DIRECTORY), NULL };
	scoped_subprocess struct subprocess hook = {
		.path = container_helper(c, SCAN_HOOK_IN_TREE),
		.args = args,
		.directory = "/",
		.input = state,
		.is_interruptible = true,
		.timeout_ms = HOOK_TIMEOUT_MS,
	};

	if (subprocess_run(&hook, err) < 0)
		return -1;
	if (hook.status.code != 0 && hook.status.code != EXIT_REFUSED)
		return subprocess_blame(&hook, err);
	return schema_parse(c->arena, &scan_report_schema, hook.output.data, hook.output.length, &task->scan,
			    err);
}

void gate_scan(const struct container *c, struct task *task, int root_fd)
{
	struct error err;

	task->scanned = true;
	if (run_hook(c, task, root_fd, &err) == 0)
		return;
	/* Engines would read "no such file or directory" as a missing command. */
	const char *cause = access(container_helper(c, SCAN_HOOK_IN_TREE), X_OK) < 0 ? HOOK_NAME
				    " is not installed"
										     : err.text;

	task->scan = (struct scan_report){ .verdict = VERDICT_UNSCANNED };
	*list_add(c->arena, &task->scan.skipped) = arena_format(c->arena, "the scan failed: %s", cause);
}

int gate_decide(const struct container *c, struct task *task, bool *demote, struct error *err)
{
	unsigned action = task->scanned ? c->level.on_verdict[task->scan.verdict] : ACTION_RUN;
	const char *verdict = word_name(verdict_words, task->scan.verdict);
	const char *reason = verdict_reason(c->arena, &task->scan);
	struct level strictest = c->level;

	level_demote(&strictest);
	*demote = action & ACTION_DEMOTE;
	/* It may have cut the scan short. */
	if (check_interrupts(err) < 0)
		return -1;
	if (action & ACTION_REFUSE)
		return fail_as(err, ERROR_REFUSED, "refused by the scan (verdict %s, trust level %s): %s",
			       verdict, c->level.name, reason);
	if (action & ACTION_DEMOTE)
		task->warning = arena_format(c->arena, "running as %s (verdict %s): %s", strictest.name,
					     verdict, reason);
	else if (action & ACTION_WARN)
		task->warning = arena_format(c->arena, "running with the verdict %s: %s", verdict, reason);
	if (action & ACTION_WARN)
		log_warning("%s", task->warning);
	return 0;
}
