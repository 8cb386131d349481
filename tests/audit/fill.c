/*
 * Adds COUNT records to a log, by repeating the bodies of those on stdin. It holds the lock throughout and
 * does not sync, so that a million take a minute or two. Each repetition has runs and containers of its own.
 *
 * usage: fill DIR COUNT < RECORDS
 */
#include "audit/tail.h"
#include "base/fd.h"
#include "base/log.h"
#include "base/text.h"

/* Writes the round's number over eight of the random digits that a run and a sandbox's ID end with. */
static void renumber(struct json *name, uint64_t round)
{
	const size_t digits = 16;

	if (round > 0 && name && name->kind == JSON_STRING && name->length >= digits)
		json_set_scalar(name, JSON_STRING,
				arena_format(name->arena, "%.*s%08x%s", (int)(name->length - digits),
					     name->text, (unsigned)round,
					     name->text + name->length - digits / 2));
}

static int repeat(struct tail *tail, const char *line, uint64_t round, struct error *err)
{
	static const char *const envelope[] = { "version",	"seq", "time",	   "prev",
						"prev_checked", "key", "signature" };
	scoped_arena struct arena arena = { 0 };
	scoped_sealed struct sealed sealed = { 0 };
	struct json *body;

	if (json_parse(&arena, line, strlen(line), &body, err) < 0 ||
	    (tail_is_due(tail) && tail_rotate(tail, err) < 0))
		return -1;
	for_each_row(key, envelope)
		json_remove(body, *key);
	renumber(json_get(body, "run"), round);
	renumber(json_get(body, "container"), round);
	return tail_append(tail, body, false, &sealed, err);
}

static int fill(const char *path, uint64_t count, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer text = { 0 };
	scoped_audit_log struct audit_log log = { path, -1 };
	scoped_tail struct tail tail = tail_new(&log);

	if (read_all(STDIN_FILENO, MIB, &text) < 0)
		return fail_errno(err, "read the records");
	struct strings lines = split(&arena, text.data, "\n");

	if (lines.count == 0)
		return fail(err, "there is no record on stdin");
	if (audit_open_directory(&log, err) < 0 || tail_open(&tail, 0, err) < 0)
		return -1;
	for (uint64_t i = 0; i < count; i++)
		if (repeat(&tail, lines.items[i % lines.count], i / lines.count, err) < 0)
			return -1;
	return 0;
}

int main(int argc, char **argv)
{
	struct error err = { .text = "usage: fill DIR COUNT < RECORDS" };
	uint64_t count;

	if (argc == 3 && parse_unsigned(argv[2], &count) && fill(argv[1], count, &err) == 0)
		return 0;
	tell_user("%s", err.text);
	return 1;
}
