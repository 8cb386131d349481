#include <stdlib.h>

#include "audit/append.h"
#include "audit/segments.h"
#include "audit/verify.h"
#include "base/file.h"
#include "unit.h"

static void make_log(struct arena *arena, struct audit_log *log, const char *const *texts)
{
	struct receipt receipt;
	struct error err;

	*log = (struct audit_log){ .path = mkdtemp(arena_format(arena, "/tmp/maisbx-unit-XXXXXX")),
				   .dir_fd = -1 };
	for (; *texts; texts++) {
		struct json *body = json_new(arena, JSON_OBJECT);

		json_add_string(body, "text", *texts);
		CHECK(audit_append(log, body, &receipt, &err) == 0);
	}
}

static void remove_log(struct audit_log *log)
{
	audit_close(log);
	CHECK(remove_tree(AT_FDCWD, log->path) == 0);
}

/* 0 for a log that is not intact. */
static uint64_t verified_records(const struct audit_log *log)
{
	struct link last;
	struct error err;

	return audit_verify(log->dir_fd, &log->key, NULL, &last, &err) == 0 ? last.seq : 0;
}

static void every_byte(struct arena *arena)
{
	scoped_buffer struct buffer text = { 0 };
	struct audit_log log;

	make_log(arena, &log, (const char *[]){ "first", "second", "last", NULL });

	scoped_fd int fd = openat(log.dir_fd, segment_name(arena, 1), O_RDWR | O_CLOEXEC);

	CHECK(read_all(fd, MIB, &text) == 0 && verified_records(&log) == 3);
	for (size_t at = 0; at < text.length; at++) {
		/* The first changes the case of a letter, which a lax reader of hexadecimal would miss. */
		const char changes[] = { (char)(text.data[at] ^ 0x20),
					 (char)(text.data[at] ^ (char)(1 + random_below(255))) };

		for_each_row(change, changes)
			CHECK(pwrite(fd, change, 1, (off_t)at) == 1 && verified_records(&log) == 0);
		CHECK(pwrite(fd, text.data + at, 1, (off_t)at) == 1);
	}
	CHECK(verified_records(&log) == 3);
	remove_log(&log);
}

static void any_text(struct arena *arena)
{
	struct strings texts = { 0 };
	struct audit_log log;

	*list_add(arena, &texts) = "\"}\n{\"seq\":2,\"signature\":\"";
	while (texts.count < 40) {
		size_t length = random_below(20000);
		char *text = arena_alloc(arena, length + 1);

		while (length-- > 0)
			text[length] = (char)(1 + random_below(255));
		*list_add(arena, &texts) = text;
	}
	make_log(arena, &log, texts.items);
	CHECK(verified_records(&log) == texts.count);
	remove_log(&log);
}

// clang-format off
UNIT_TESTS(
	{ "a change to any one byte of the log is caught", every_byte },
	{ "any text, of any length, makes exactly one record", any_text }
);
// clang-format on
