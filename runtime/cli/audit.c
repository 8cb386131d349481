/* `audit log`, `audit verify` and `audit key`. */
#include <inttypes.h>
#include <stdio.h>

#include "audit/segments.h"
#include "audit/verify.h"
#include "base/file.h"
#include "base/log.h"
#include "cli/command.h"

struct values {
	bool as_json;
	const char *receipt, *key;
};

// clang-format off
#define AT(member) offsetof(struct values, member)
static const struct option log_options[] = {
	{ "json", NULL, NULL, set_switch, AT(as_json), "print the records as they are stored" },
	{ 0 },
};

static const struct option verify_options[] = {
	{ "receipt", NULL, "FILE", set_text, AT(receipt), "require the record that this receipt or result names" },
	{ "key", NULL, "FILE", set_text, AT(key), "the public key to trust, in place of the one beside the log" },
	{ 0 },
};
// clang-format on

/* Reading needs no ownership: the log may be a copy from another machine. */
static int open_log(const struct invocation *call, struct error *err)
{
	const char *path = call->settings.audit_dir;
	int fd = path ? open_directory(AT_FDCWD, path) : -1;

	if (!path)
		return fail(err, "there is no home directory to find the audit log in: give --audit-dir");
	return fd < 0 ? fail_errno(err, "open the audit log %s", path) : fd;
}

static void add_member(struct buffer *line, const struct json *record, const char *key, const char *label)
{
	const struct json *member = json_get(record, key);

	if (!member || member->kind == JSON_NULL)
		return;
	buffer_add_text(line, " ");
	buffer_add_text(line, label);
	if (member->kind != JSON_ARRAY && member->text) {
		buffer_add_text(line, member->text);
		return;
	}
	json_print(member, JSON_ONE_LINE, line);
	line->data[--line->length] = '\0';
}

static void print_summary(struct arena *arena, const struct record *record)
{
	static const struct pair members[] = {
		{ "container", "" },	     { "event", "" },	      { "action", "" },
		{ "decision", "" },	     { "trust", "trust=" },   { "verdict", "verdict=" },
		{ "command", "" },	     { "reason", "- " },      { "status", "" },
		{ "exit_code", "exit=" },    { "signal", "signal=" }, { "message", "- " },
		{ "saved_as", "saved as " },
	};
	const char *time = json_get_string(record->fields, "time");
	scoped_buffer struct buffer line = { 0 };

	buffer_add_text(&line, arena_format(arena, "%6" PRIu64 " %.19sZ", record->seq, time ? time : ""));
	for_each_row(member, members)
		add_member(&line, record->fields, member->key, member->value);
	puts(printable(arena, line.data));
}

struct printer {
	bool as_json;
	uint64_t damaged;
};

static int print_line(const struct log_line *line, void *context, struct error *err)
{
	struct printer *printer = context;
	scoped_arena struct arena arena = { 0 };
	struct record record;

	if (!line->is_whole || record_parse(&arena, line->text, line->length, &record, err) < 0)
		printer->damaged++;
	else if (printer->as_json)
		printf("%.*s\n", (int)line->length, line->text);
	else
		print_summary(&arena, &record);
	return ferror(stdout) ? fail_errno(err, "write to standard output") : 0;
}

static int print_log(const struct invocation *call, struct error *err)
{
	struct printer printer = { .as_json = ((const struct values *)call->values)->as_json };
	scoped_fd int dir_fd = open_log(call, err);

	if (dir_fd < 0 || segments_read(dir_fd, print_line, &printer, err) < 0)
		return -1;
	if (printer.damaged > 0)
		return fail(err, "left out %" PRIu64 " damaged line(s): see `maisbx audit verify`",
			    printer.damaged);
	return 0;
}

static int read_receipt(struct arena *arena, const char *path, struct link *receipt, struct error *err)
{
	struct json *node;

	if (json_parse_file(arena, AT_FDCWD, path, NULL, &node, err) < 0)
		return -1;
	return receipt_from_json(node, receipt, err) < 0 ? fail_while(err, "%s", path) : 0;
}

static int verify(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	scoped_fd int dir_fd = open_log(call, err);
	scoped_key struct key key = { 0 };
	struct link receipt, last;

	if (dir_fd < 0 ||
	    key_load_public(values->key ? AT_FDCWD : dir_fd, values->key ? values->key : PUBLIC_KEY_FILE,
			    &key, err) < 0 ||
	    (values->receipt && read_receipt(call->arena, values->receipt, &receipt, err) < 0))
		return -1;
	if (audit_verify(dir_fd, &key, values->receipt ? &receipt : NULL, &last, err) < 0)
		return fail_while(err, "the audit log %s is not intact", call->settings.audit_dir);
	printf("intact: %" PRIu64 " record(s), the last with hash %s\n", last.seq, last.hash.hex);
	return 0;
}

static int print_key(const struct invocation *call, struct error *err)
{
	scoped_fd int dir_fd = open_log(call, err);
	scoped_key struct key key = { 0 };
	scoped_buffer struct buffer pem = { 0 };

	if (dir_fd < 0 || key_load_public(dir_fd, PUBLIC_KEY_FILE, &key, err) < 0 ||
	    key_to_pem(&key, &pem, err) < 0)
		return -1;
	fputs(pem.data, stdout);
	return 0;
}

const struct command audit_log_command = {
	.name = "audit log",
	.summary = "Print the audit log",
	WITH_OPTIONS(log_options, struct values),
	.run = print_log,
	.takes_global_flags = true,
};

const struct command audit_verify_command = {
	.name = "audit verify",
	.summary = "Check the audit log's signatures and chain",
	WITH_OPTIONS(verify_options, struct values),
	.run = verify,
	.takes_global_flags = true,
};

const struct command audit_key_command = {
	.name = "audit key",
	.summary = "Print the audit log's public key",
	.run = print_key,
	.takes_global_flags = true,
};
