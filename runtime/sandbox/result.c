#include "sandbox/result.h"

#include <inttypes.h>
#include <signal.h>

#include "base/clock.h"
#include "base/log.h"
#include "sandbox/advice.h"
#include "task/records.h"

#define MAX_TOLD_FINDINGS 10

static struct json *scan_to_json(struct arena *arena, const struct task *task)
{
	struct json *scan = schema_encode(arena, &scan_report_schema, &task->scan);

	json_remove(scan, "files");
	json_remove(scan, "skipped");
	return task->scanned ? scan : json_new(arena, JSON_NULL);
}

static void add_stream(struct json *node, const char *key, const struct buffer *text)
{
	json_add_bytes(node, key, text->data ? text->data : "", text->length);
}

static const char *join_notes(struct arena *arena, const char *first, const char *second)
{
	return first && second ? arena_format(arena, "%s; %s", first, second) : first ? first : second;
}

static void add_artifacts(struct json *list, const struct artifacts *artifacts)
{
	for_each(artifact, artifacts->copied) {
		struct json *node = json_add(list, NULL, JSON_OBJECT);

		json_add_string(node, "path", artifact->path);
		json_add_unsigned(node, "bytes", artifact->bytes);
		json_add_string(node, "sha256", artifact->digest.hex);
	}
}

static const char *left_out_note(struct arena *arena, const struct strings *left_out)
{
	if (left_out->count <= 1)
		return left_out->count ? arena_format(arena, "--out left out %s", left_out->items[0]) : NULL;
	return arena_format(arena, "--out left out %s, and %zu more", left_out->items[0],
			    left_out->count - 1);
}

struct json *result_to_json(struct arena *arena, const struct result *result)
{
	const struct task *task = result->task;
	struct json *node = json_new(arena, JSON_OBJECT);
	struct outcome outcome = task->outcome;
	struct strings notices = advice_on_run(arena, task, result->level);

	add_once(arena, &notices, advice_on_ending(arena, &outcome));
	outcome.message =
		join_notes(arena, join_notes(arena, outcome.message, task->warning), task->unrecorded);
	outcome.message =
		join_notes(arena, outcome.message, left_out_note(arena, &result->artifacts.left_out));
	outcome.message = join_notes(arena, outcome.message, result->changes.note);
	add_outcome(node, &outcome);
	add_stream(node, "stdout", &result->capture->text[0]);
	add_stream(node, "stderr", &result->capture->text[1]);
	json_add_bool(node, "truncated", result->capture->truncated);
	json_add_string(node, "trust", result->level->name);
	json_attach(node, "scan", scan_to_json(arena, task));
	json_add_strings(node, "denied", task->denied.items);
	if (notices.count > 0)
		json_add_strings(node, "notices", notices.items);
	add_artifacts(json_add(node, "artifacts", JSON_ARRAY), &result->artifacts);
	json_attach(node, "changes",
		    result->changes.list ? result->changes.list : json_new(arena, JSON_NULL));
	json_attach(node, "receipt", receipt_to_json(arena, &task->receipt));
	return node;
}

/* The refusal itself names the first. */
static void tell_other_findings(struct arena *arena, const struct scan_report *scan)
{
	size_t count = 0;

	for_each(finding, scan->findings)
		if (finding->severity == SEVERITY_HIGH && count++ > 0 && count <= MAX_TOLD_FINDINGS)
			tell_user("also %s", finding_text(arena, finding));
	if (count > MAX_TOLD_FINDINGS)
		tell_user("and %zu more", count - MAX_TOLD_FINDINGS);
}

void result_tell(struct arena *arena, const struct result *result)
{
	const struct outcome *outcome = &result->task->outcome;
	struct strings advice = advice_on_run(arena, result->task, result->level);

	for_each(line, advice)
		tell_user("%s", *line);
	if (result->artifacts.left_out.count > 0)
		tell_user("%s", left_out_note(arena, &result->artifacts.left_out));
	if (result->changes.note)
		tell_user("%s", result->changes.note);
	if (result->task->unrecorded)
		tell_user("%s", result->task->unrecorded);
	if (outcome->message)
		log_error(advice_on_ending(arena, outcome));
	else if (outcome->exit.signal > 0 && outcome->exit.signal != SIGPIPE)
		tell_user("killed by %s", signal_name(arena, outcome->exit.signal));
	if (outcome->ending == ENDED_BLOCKED)
		tell_other_findings(arena, &result->task->scan);
}

static double in_mib(int64_t bytes)
{
	return (double)bytes / (double)MIB;
}

void result_summarise(struct arena *arena, const struct result *result)
{
	const struct task *task = result->task;
	const struct outcome *outcome = &task->outcome;
	struct strings parts = { 0 };

	if (outcome->wall_ms < 0)
		return;
	*list_add(arena, &parts) = arena_format(
		arena, "%s in %.2f s",
		outcome->ending == ENDED_FAILED ? arena_format(arena, "exit code %d", outcome->exit.code)
						: word_name(ending_words, outcome->ending),
		(double)outcome->wall_ms / 1e3);
	if (outcome->usage.memory_peak >= 0)
		*list_add(arena, &parts) =
			arena_format(arena, "%.0f MiB", in_mib(outcome->usage.memory_peak));
	*list_add(arena, &parts) = arena_format(arena, "trust %s", result->level->name);
	*list_add(arena, &parts) =
		arena_format(arena, "verdict %s", word_name(verdict_words, task->scan.verdict));
	if (result->artifacts.copied.count > 0)
		*list_add(arena, &parts) =
			arena_format(arena, "%zu file%s returned", result->artifacts.copied.count,
				     plural(result->artifacts.copied.count));
	tell_user("%s", join(arena, parts, ", "));
}

void result_tell_progress(const struct container *c, const struct task *task)
{
	struct cgroup_usage usage = cgroup_usage(&c->state.cgroup);
	struct cgroup_load load = cgroup_load(&c->state.cgroup);

	tell_user("%" PRIu64 " s: %.2f s of CPU, %.0f MiB, %" PRId64 " processes and threads",
		  (now_ms() - task->started_ms) / SECOND_MS, (double)usage.cpu_us / 1e6, in_mib(load.memory),
		  load.pids);
}

void result_print_progress(const struct container *c, const struct task *task)
{
	scoped_arena struct arena arena = { 0 };
	struct cgroup_usage usage = cgroup_usage(&c->state.cgroup);
	struct cgroup_load load = cgroup_load(&c->state.cgroup);
	struct json *node = json_new(&arena, JSON_OBJECT);

	json_add_unsigned(node, "wall_ms", now_ms() - task->started_ms);
	json_add_known(node, "cpu_ms", usage.cpu_us < 0 ? -1 : usage.cpu_us / 1000);
	json_add_known(node, "memory_bytes", load.memory);
	json_add_known(node, "pids", load.pids);
	json_write(STDERR_FILENO, node, JSON_ONE_LINE);
}
