#include "sandbox/sandbox.h"

#include "cli/command.h"
#include "cli/result_form.h"
#include "cli/sandbox_flags.h"
#include "sandbox/result.h"
#include "session/events.h"

struct values {
	struct result_form form;
	struct sandbox_request request;
	bool stats;
};

// clang-format off
#define AT(member) offsetof(struct values, member)
static const struct option options[] = {
	{ "code", "c", "CODE", set_text, AT(request.snippet.code), "run this text in place of a file" },
	{ "lang", NULL, "python|shell|node", set_word, AT(request.snippet.language),
	  "by default, from the file's name or first line", language_words },
	SANDBOX_OPTIONS(struct values),
	{ "out", NULL, "DIR", set_text, AT(request.out), "copy here the files that it leaves in /work" },
	{ "apply", NULL, NULL, set_switch, AT(request.applies_changes), "make its changes to the --project on the host" },
	{ "stats", NULL, NULL, set_switch, AT(stats), "print its usage on stderr every second" },
	RESULT_FORM_OPTIONS,
	{ 0 },
};
// clang-format on

static int show(const struct invocation *call, const struct result *result, int status)
{
	const struct result_form *form = call->values;

	if (!is_for_person(form))
		return print_result(form, result_to_json(call->arena, result), status);
	result_tell(call->arena, result);
	if (isatty(STDERR_FILENO))
		result_summarise(call->arena, result);
	return status;
}

static int sandbox(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	struct sandbox_request request = values->request;
	scoped_sandbox struct sandbox box;
	struct task *task = &box.launch.task;

	sandbox_begin(&box, call->arena, &call->settings);
	request.maker = MADE_BY_MAISBX;
	request.captures_output = !is_for_person(&values->form);
	box.capture.frame = values->form.as_events ? event_frame : NULL;
	request.snippet.operands = call->line.operands;
	request.snippet.is_command = call->line.has_separator && !request.snippet.code;
	if (values->stats)
		box.on_tick = request.captures_output ? result_print_progress : result_tell_progress;
	bool ran = check_form(&values->form, err) == 0 && sandbox_open(&box, &request, err) == 0 &&
		   sandbox_exec(&box, err) == 0 && sandbox_get(&box, err) == 0;
	struct result result = { task, &box.container.level, &box.capture, box.artifacts, box.changes };
	int status = show(call, &result, settle_status(task, ran ? NULL : err));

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
