#include "container/records.h"

#include "audit/event.h"
#include "base/log.h"

/* The config's hash still covers a longer command. */
#define MAX_COMMAND_BYTES (16 * KIB)
#define MAX_RECORDED_FINDINGS 20

static struct json *begin_record(const struct container *c, const struct task *task, const char *event)
{
	struct json *body = event_new(c->arena, event, c->state.id, NULL);

	json_add_string(body, "run", task->run);
	return body;
}

static void add_digest(struct json *body, const char *key, const struct buffer *text)
{
	struct digest digest = digest_of(text->data, text->length);

	json_add_string(body, key, arena_format(body->arena, "%s", digest.hex));
}

static void add_command(struct json *body, struct strings args)
{
	struct json *command = json_add(body, "command", JSON_ARRAY);
	size_t room = MAX_COMMAND_BYTES;

	for_each(arg, args) {
		size_t length = strlen(*arg);

		json_add_bytes(command, NULL, *arg, length < room ? length : room);
		if (length >= room) {
			json_add_bool(body, "command_truncated", true);
			return;
		}
		room -= length + 1;
	}
}

static void add_scan(struct json *body, const struct task *task)
{
	const struct scan_report *scan = &task->scan;

	json_add_string(body, "verdict", task->scanned ? word_name(verdict_words, scan->verdict) : NULL);
	struct json *code = json_add(body, "code", JSON_ARRAY),
		    *findings = json_add(body, "findings", JSON_ARRAY);

	for_each(file, scan->files) {
		struct json *entry = json_add(code, NULL, JSON_OBJECT);

		json_add_string(entry, "file", file->file);
		json_add_string(entry, "sha256", file->sha256);
	}
	for_each(finding, scan->findings)
		if (findings->length < MAX_RECORDED_FINDINGS)
			json_add_string(findings, NULL,
					arena_format(body->arena, "%s:%u: %s", finding->file, finding->line,
						     finding->rule));
}

int record_decision(struct container *c, struct task *task, const char *refusal, struct error *err)
{
	struct json *body = begin_record(c, task, "decision");
	scoped_buffer struct buffer policy = { 0 };

	json_print(level_to_json(c->arena, &c->level), JSON_ONE_LINE, &policy);
	json_add_string(body, "action", task->is_exec ? "exec" : "create");
	json_add_string(body, "decision", refusal ? "refused" : "allowed");
	json_add_string(body, "reason", refusal);
	add_command(body, task->process->args);
	json_add_string(body, "trust", c->level.name);
	add_scan(body, task);
	add_digest(body, "config_sha256", &c->config_text);
	add_digest(body, "policy_sha256", &policy);
	return audit_append(&c->audit, body, &task->receipt, err);
}

void add_outcome(struct json *node, const struct outcome *outcome)
{
	json_add_string(node, "status", word_name(ending_words, outcome->ending));
	json_add_known(node, "exit_code", outcome->exit.code);
	json_add_known(node, "signal", outcome->exit.signal);
	json_add_string(node, "message", outcome->message);
	struct json *usage = json_add(node, "usage", JSON_OBJECT);

	json_add_known(usage, "wall_ms", outcome->wall_ms);
	json_add_known(usage, "cpu_ms", outcome->usage.cpu_us < 0 ? -1 : outcome->usage.cpu_us / 1000);
	json_add_known(usage, "memory_peak_bytes", outcome->usage.memory_peak);
	json_add_known(usage, "pids_peak", outcome->usage.pids_peak);
}

int record_outcome(struct container *c, struct task *task, struct error *err)
{
	struct json *body = begin_record(c, task, "outcome");

	add_outcome(body, &task->outcome);
	return audit_append(&c->audit, body, &task->receipt, err);
}

void record_event(struct container *c, const char *event, struct json *details)
{
	scoped_arena struct arena arena = { 0 };
	struct error err;

	if (audit_note(&c->audit, event_new(&arena, event, c->state.id, details), &err) < 0)
		log_warning("the %s event was not recorded: %s", event, err.text);
}
