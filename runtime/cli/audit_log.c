#include <inttypes.h>
#include <poll.h>
#include <stdio.h>

#include "audit/times.h"
#include "base/file.h"
#include "base/utf8.h"
#include "cli/audit.h"
#include "cli/audit_time.h"

#define FOLLOW_INTERVAL_MS 100
/* As many digits of a long ID as engines show. */
#define SHORT_ID_LENGTH 12

struct values {
	bool as_json, follow;
	struct strings containers, events, verdicts;
	const int64_t *since, *until;
};

/* The last four are kinds of decision, and another name for `outcome`. */
static const char *const event_names[] = { "decision", "outcome",      "start",	    "kill",   "pause",
					   "resume",   "update",       "delete",    "limit",  "egress",
					   "recovery", ROTATION_EVENT, PRUNE_EVENT, "create", "exec",
					   "refusal",  "exit",	       NULL };

static int add_event(const struct option_value *value, struct error *err)
{
	if (strings_contain(event_names, value->text))
		return add_text(value, err);
	return fail(err, "choose from %s", join(value->arena, strings_from(value->arena, event_names), ", "));
}

static int add_verdict(const struct option_value *value, struct error *err)
{
	if (!word_find(verdict_words, value->text))
		return fail(err, "choose from blocked, high, low, unscanned, none");
	return add_text(value, err);
}

static int set_time(const struct option_value *value, struct error *err)
{
	int64_t ns;

	if (!parse_moment(value->text, time_ago(0), &ns))
		return fail(
			err,
			"give a time such as today, '2026-01-31 08:00', 2026-01-31T08:00:00Z or '2 hours ago'");
	*(const int64_t **)value->slot = arena_value(value->arena, int64_t, ns);
	return 0;
}

// clang-format off
#define AT(member) offsetof(struct values, member)
static const struct option options[] = {
	{ "json", NULL, NULL, set_switch, AT(as_json), "print the records as they are stored" },
	{ "follow", "f", NULL, set_switch, AT(follow), "go on printing records as they are written" },
	{ "container", NULL, "ID", add_text, AT(containers), "only those of this container" },
	{ "event", NULL, "NAME", add_event, AT(events), "only those of this kind" },
	{ "verdict", NULL, "NAME", add_verdict, AT(verdicts), "only decisions with this verdict" },
	{ "since", NULL, "TIME", set_time, AT(since), "only those from this time on, such as today or '1 hour ago'" },
	{ "until", NULL, "TIME", set_time, AT(until), "only those before it" },
	{ 0 },
};
// clang-format on

static bool is_of_container(const struct record *record, const char *id)
{
	const char *whole = json_get_string(record->fields, "container");
	bool is_short = strlen(id) >= SHORT_ID_LENGTH && consists_of(id, DIGITS "abcdef");

	return whole && (is_short ? after_prefix(whole, id) != NULL : same(whole, id));
}

static bool is_event(const struct record *record, const char *name)
{
	if (same(name, "refusal"))
		return same(record->event, "decision") &&
		       same(json_get_string(record->fields, "decision"), "refused");
	return same(record->event, same(name, "exit") ? "outcome" : name) ||
	       same(json_get_string(record->fields, "action"), name);
}

static bool has_verdict(const struct record *record, const char *name)
{
	return same(json_get_string(record->fields, "verdict"), name);
}

static bool fits_any(const struct record *record, struct strings choices,
		     bool (*fits)(const struct record *record, const char *choice))
{
	for_each(choice, choices)
		if (fits(record, *choice))
			return true;
	return choices.count == 0;
}

static bool is_wanted(const struct values *values, const struct record *record)
{
	int64_t time = 0;

	parse_time(json_get_string(record->fields, "time"), &time);
	return (!values->since || time >= *values->since) && (!values->until || time < *values->until) &&
	       fits_any(record, values->containers, is_of_container) &&
	       fits_any(record, values->events, is_event) && fits_any(record, values->verdicts, has_verdict);
}

static void add_member(struct buffer *line, const struct json *record, const char *key, const char *label)
{
	const struct json *member = json_get(record, key);

	if (!member || member->kind == JSON_NULL)
		return;
	buffer_add_text(line, " ");
	buffer_add_text(line, label);
	if (member->text) {
		buffer_add_text(line, member->text);
		return;
	}
	json_print(member, JSON_ONE_LINE, line);
	line->data[--line->length] = '\0';
}

static const char *summarise(struct arena *arena, const struct record *record)
{
	// clang-format off
	static const struct pair members[] = {
		{ "container", "" }, { "event", "" }, { "action", "" }, { "decision", "" }, { "host", "" },
		{ "port", "port=" }, { "trust", "trust=" }, { "verdict", "verdict=" }, { "command", "" },
		{ "reason", "- " }, { "status", "" }, { "limit", "" }, { "exit_code", "exit=" },
		{ "signal", "signal=" }, { "resources", "" }, { "message", "- " }, { "saved_as", "saved as " },
		{ "next_key", "next_key=" }, { "through", "through=" },
	};
	// clang-format on
	const char *time = json_get_string(record->fields, "time");
	scoped_buffer struct buffer line = { 0 };

	buffer_add_text(&line,
			arena_format(arena, "%6" PRIu64 " %.19sZ", record->link.seq, time ? time : ""));
	for_each_row(member, members)
		add_member(&line, record->fields, member->key, member->value);
	return printable(arena, line.data);
}

struct printer {
	const struct values *values;
	bool is_terminal;
	uint64_t damaged;
	struct error unread; /* why a segment could not be read, if one could not */
	/* How far we have read. */
	char segment[NAME_MAX + 1];
	uint64_t offset;
};

static void print_record(struct arena *arena, const struct printer *printer, const struct record *record,
			 const struct log_line *line)
{
	scoped_buffer struct buffer inert = { 0 };
	const char *text = printer->values->as_json ? line->text : summarise(arena, record);

	/* Nobody has checked that we wrote this line. */
	if (printer->is_terminal || !printer->values->as_json) {
		add_visibly(&inert, text, strlen(text));
		text = printable(arena, inert.data);
	}
	puts(text);
}

static int print_line(const struct log_line *line, void *context, struct error *err)
{
	struct printer *printer = context;
	scoped_arena struct arena arena = { 0 };
	struct record record;

	/* The next writer will put a record in the place of a torn line. */
	if (line->is_whole)
		printer->offset += line->length + 1;
	if (!line->is_whole || record_parse(&arena, line->text, line->length, &record, err) < 0)
		printer->damaged++;
	else if (is_wanted(printer->values, &record))
		print_record(&arena, printer, &record, line);
	return ferror(stdout) ? fail_output(err) : 0;
}

static int print_unread(int dir_fd, struct printer *printer, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct segments segments = { 0 };

	/* A follower outwaits a writer that was stopped. */
	if (segments_snapshot(&arena, dir_fd, &segments, err) < 0)
		return printer->values->follow && err->errnum == EWOULDBLOCK ? 0 : -1;
	for_each(segment, segments) {
		int order = strcmp(segment->name, printer->segment);

		if (order > 0) {
			snprintf(printer->segment, sizeof(printer->segment), "%s", segment->name);
			printer->offset = 0;
		}
		if (order < 0 ||
		    segment_read(dir_fd, segment, printer->offset, print_line, printer, err) == 0)
			continue;
		if (ferror(stdout))
			return -1;
		if (err->errnum != ENOENT)
			printer->unread = *err;
	}
	return fflush(stdout) != 0 ? fail_output(err) : 0;
}

static int print_log(const struct invocation *call, struct error *err)
{
	struct printer printer = { call->values, isatty(STDOUT_FILENO) };
	scoped_fd int dir_fd = open_log_to_read(call->settings.audit_dir, err);

	/* Asked for no event, poll() tells only that nobody reads our output any more. */
	do {
		if (dir_fd < 0 || print_unread(dir_fd, &printer, err) < 0)
			return -1;
	} while (printer.values->follow &&
		 poll(&(struct pollfd){ .fd = STDOUT_FILENO }, 1, FOLLOW_INTERVAL_MS) <= 0);
	if (printer.unread.text[0])
		return fail(err, "%s: see `maisbx audit verify`", printer.unread.text);
	if (printer.damaged > 0 && !printer.values->follow)
		return fail(err, "left out %" PRIu64 " damaged line(s): see `maisbx audit verify`",
			    printer.damaged);
	return 0;
}

const struct command audit_log_command = {
	.name = "audit log",
	.summary = "Print the audit log",
	WITH_OPTIONS(options, struct values),
	.run = print_log,
	.takes_global_flags = true,
	.skips_policy = true,
};
