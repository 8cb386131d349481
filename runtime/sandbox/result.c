#include "sandbox/result.h"

#include <inttypes.h>
#include <signal.h>

#include "base/log.h"
#include "container/records.h"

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

struct json *result_to_json(struct arena *arena, const struct result *result)
{
	const struct task *task = result->task;
	struct json *node = json_new(arena, JSON_OBJECT);
	struct outcome outcome = task->outcome;

	outcome.message =
		join_notes(arena, join_notes(arena, outcome.message, task->warning), task->unrecorded);
	add_outcome(node, &outcome);
	add_stream(node, "stdout", &result->capture->text[0]);
	add_stream(node, "stderr", &result->capture->text[1]);
	json_add_bool(node, "truncated", result->capture->truncated);
	json_add_string(node, "trust", result->level->name);
	json_attach(node, "scan", scan_to_json(arena, task));
	json_add_strings(node, "denied", task->denied.items);
	json_add(node, "artifacts", JSON_ARRAY);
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

	if (outcome->usage.refused_forks > 0)
		tell_user("it reached the limit of %" PRIu64 " processes and threads",
			  result->level->limits.pids);
	if (outcome->usage.oom_kills > 0 && outcome->ending != ENDED_MEMORY)
		tell_user("one of its processes was killed at the memory limit of %s",
			  format_size(arena, result->level->limits.memory));
	if (strings_contain(result->task->denied.items, "limit:file_size"))
		tell_user("it reached the limit of %s on a file or a temporary directory",
			  format_size(arena, result->level->limits.file_size));
	if (result->task->unrecorded)
		tell_user("%s", result->task->unrecorded);
	if (outcome->message)
		log_error(outcome->message);
	else if (outcome->exit.signal > 0 && outcome->exit.signal != SIGPIPE)
		tell_user("killed by %s", signal_name(arena, outcome->exit.signal));
	if (outcome->ending == ENDED_BLOCKED)
		tell_other_findings(arena, &result->task->scan);
}
