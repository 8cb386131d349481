#include "audit_logs.h"

#include <stdlib.h>

#include "audit/tail.h"
#include "audit/tidy.h"
#include "base/file.h"

struct audit_log new_log(struct arena *arena)
{
	struct audit_log log = { .path = mkdtemp(arena_format(arena, "/tmp/maisbx-unit-XXXXXX")),
				 .dir_fd = -1 };

	CHECK(audit_open_directory(&log, &(struct error){ 0 }) == 0);
	return log;
}

struct json *body_with(struct arena *arena, const char *key, const char *text)
{
	struct json *body = json_new(arena, JSON_OBJECT);

	json_add_string(body, key, text);
	return body;
}

bool append_and_sync(struct audit_log *log, struct json *body, struct receipt *receipt)
{
	struct unsynced record;
	struct error err;

	return audit_append(log, body, -1, &record, &err) == 0 &&
	       unsynced_finish(&record, receipt, &err) == 0;
}

struct link add_record(struct audit_log *log, const char *text)
{
	scoped_arena struct arena arena = { 0 };
	struct receipt receipt = { 0 };

	CHECK(append_and_sync(log, body_with(&arena, "text", text), &receipt));
	return receipt.link;
}

void rotate_log(struct audit_log *log)
{
	scoped_tail struct tail tail = tail_new(log);
	struct error err;

	CHECK(tail_open(&tail, 0, &err) == 0 && tail_rotate(&tail, &err) == 0);
}

uint64_t tidy_log(struct audit_log *log, uint64_t retention_ms)
{
	struct pruning pruning = { 0 };

	usleep(2000);
	CHECK(audit_tidy(log, retention_ms, &pruning, &(struct error){ 0 }) == 0);
	return pruning.last;
}

void remove_log(struct audit_log *log)
{
	audit_close(log);
	CHECK(remove_tree(AT_FDCWD, log->path) == 0);
}

uint64_t verify_with(const struct audit_log *log, struct verification wanted, struct error *err)
{
	struct key first = { 0 };
	struct chain chain = { 0 };

	wanted.key = &first;
	if (key_load_public(log->dir_fd, PUBLIC_KEY_FILE, &first, err) < 0 ||
	    audit_verify(log->dir_fd, &wanted, &chain, err) < 0)
		return 0;
	return chain.last.seq;
}

uint64_t verified(const struct audit_log *log)
{
	return verify_with(log, (struct verification){ 0 }, &(struct error){ 0 });
}

void put_file(const struct audit_log *log, const char *name, const struct buffer *text)
{
	CHECK(replace_file(log->dir_fd, name, "put", 0600, text->data, text->length) == 0);
}

struct buffer get_file(const struct audit_log *log, const char *name)
{
	struct buffer text = { 0 };

	CHECK(read_file(log->dir_fd, name, MIB, &text) == 0);
	return text;
}
