#include "audit/append.h"

#include <inttypes.h>

#include "audit/segments.h"
#include "base/file.h"
#include "base/text.h"

/* The end of the log, while we hold its lock. */
struct tail {
	int fd;
	off_t size; /* of the whole lines */
	struct link last;
};

static int create_key(struct audit_log *log, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_fd int lock_fd = segments_lock(log->dir_fd, LOCK_EX, err);
	struct strings segments = { 0 };

	if (lock_fd < 0 || segments_list(&arena, log->dir_fd, &segments, err) < 0)
		return -1;
	if (file_exists(log->dir_fd, PRIVATE_KEY_FILE))
		return key_load_private(log->dir_fd, &log->key, err);
	/* A new key would replace the public one, and the records there could no longer be checked. */
	if (segments.count > 0)
		return fail(err, "it has records, but " PRIVATE_KEY_FILE
				 " is gone: restore it, or move the log away");
	return key_create(log->dir_fd, &log->key, err);
}

int audit_open(struct audit_log *log, struct error *err)
{
	if (log->key.handle)
		return 0;
	if (!log->path)
		return fail(err, "there is no home directory for the audit log: give --audit-dir");
	if (log->dir_fd < 0)
		log->dir_fd = open_private_directory(log->path, true, err);
	if (log->dir_fd < 0)
		return fail_while(err, "audit log");
	if (key_load_private(log->dir_fd, &log->key, err) < 0 &&
	    (err->errnum != ENOENT || create_key(log, err) < 0))
		return fail_while(err, "audit log %s", log->path);
	return 0;
}

void audit_close(struct audit_log *log)
{
	release_fd(&log->dir_fd);
	key_free(&log->key);
}

static const char *last_newline(const struct buffer *text, const char *end)
{
	return memrchr(text->data, '\n', (size_t)(end - text->data));
}

/* Reads enough of the file's end to hold its last whole line, so the cost does not grow with the log. */
static int read_end(int fd, off_t size, struct buffer *end)
{
	for (off_t wanted = 4096;; wanted *= 4) {
		end->length = 0;
		if (lseek(fd, size > wanted ? size - wanted : 0, SEEK_SET) < 0 ||
		    read_all(fd, 4 * MAX_RECORD_BYTES, end) < 0)
			return -1;
		const char *newline = last_newline(end, end->data + end->length);

		if (size <= wanted || (newline && last_newline(end, newline)))
			return 0;
	}
}

/* `torn` receives whatever follows the last whole line. */
static int find_tail(struct tail *tail, struct buffer *torn, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer end = { 0 };
	off_t size = lseek(tail->fd, 0, SEEK_END);
	struct record record;

	if (size < 0 || read_end(tail->fd, size, &end) < 0)
		return fail_errno(err, "read its end");
	const char *newline = last_newline(&end, end.data + end.length);
	const char *rest = newline ? newline + 1 : end.data;

	buffer_add(torn, rest, (size_t)(end.data + end.length - rest));
	tail->size = size - (off_t)torn->length;
	tail->last = chain_start();
	if (!newline)
		return 0;

	const char *before = last_newline(&end, newline), *line = before ? before + 1 : end.data;

	if (record_parse(&arena, line, (size_t)(newline - line), &record, err) < 0)
		return fail_while(err, "its last record is damaged (see `maisbx audit verify`)");
	tail->last = (struct link){ record.seq, digest_of(line, (size_t)(newline - line)) };
	return 0;
}

static int write_record(struct audit_log *log, struct tail *tail, struct json *body, struct receipt *receipt,
			struct error *err)
{
	scoped_buffer struct buffer line = { 0 };
	struct signature signature;

	if (record_seal(&log->key, tail->last, body, &line, &signature, err) < 0)
		return -1;
	struct link link = { tail->last.seq + 1, digest_of(line.data, line.length) };
	off_t new_size = tail->size + (off_t)line.length + 1;
	bool covers_torn_line = lseek(tail->fd, 0, SEEK_END) > new_size;

	buffer_add_text(&line, "\n");
	if (lseek(tail->fd, tail->size, SEEK_SET) < 0 || write_all(tail->fd, line.data, line.length) < 0 ||
	    (covers_torn_line && ftruncate(tail->fd, new_size) < 0) || fdatasync(tail->fd) < 0 ||
	    (tail->size == 0 && fsync(log->dir_fd) < 0)) {
		fail_errno(err, "write a record");
		/* A full disk must not leave half a record. */
		return ftruncate(tail->fd, tail->size) < 0 ? fail_while(err, "half a record is left") : -1;
	}
	*tail = (struct tail){ tail->fd, new_size, link };
	*receipt = (struct receipt){ log->path, link, signature };
	return 0;
}

/* A writer died in mid-line. Nobody was told that its record was written, but the bytes are kept. */
static int recover(struct audit_log *log, struct tail *tail, const struct buffer *torn, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct json *body = json_new(&arena, JSON_OBJECT);
	struct digest digest = digest_of(torn->data, torn->length);
	const char *name = arena_format(&arena, "torn-%" PRIu64, tail->last.seq + 1);

	if (replace_file(log->dir_fd, name, "torn.new", 0600, torn->data, torn->length) < 0)
		return fail_errno(err, "save a torn line as %s", name);
	json_add_string(body, "event", "recovery");
	json_add_string(body, "saved_as", name);
	json_add_unsigned(body, "bytes", torn->length);
	json_add_string(body, "sha256", digest.hex);
	return write_record(log, tail, body, &(struct receipt){ 0 }, err);
}

static int append(struct audit_log *log, struct json *body, struct receipt *receipt, struct error *err)
{
	scoped_buffer struct buffer torn = { 0 };
	scoped_fd int lock_fd = segments_lock(log->dir_fd, LOCK_EX, err);
	const char *name = segment_name(body->arena, 1);

	if (lock_fd < 0)
		return -1;

	scoped_fd int fd = openat(log->dir_fd, name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	struct tail tail = { .fd = fd };

	if (fd < 0)
		return fail_errno(err, "open %s", name);
	if (find_tail(&tail, &torn, err) < 0 || (torn.length > 0 && recover(log, &tail, &torn, err) < 0))
		return -1;
	return write_record(log, &tail, body, receipt, err);
}

int audit_append(struct audit_log *log, struct json *body, struct receipt *receipt, struct error *err)
{
	if (audit_open(log, err) < 0)
		return -1;
	return append(log, body, receipt, err) < 0 ? fail_while(err, "audit log %s", log->path) : 0;
}

int audit_note(struct audit_log *log, struct json *body, struct error *err)
{
	return audit_append(log, body, &(struct receipt){ 0 }, err);
}

struct json *receipt_to_json(struct arena *arena, const struct receipt *receipt)
{
	struct json *node = json_new(arena, receipt->log ? JSON_OBJECT : JSON_NULL);

	if (receipt->log) {
		json_add_string(node, "log", receipt->log);
		json_add_unsigned(node, "seq", receipt->link.seq);
		json_add_string(node, "hash", receipt->link.hash.hex);
		json_add_string(node, "signature", receipt->signature.hex);
		json_add_unsigned(node, "version", AUDIT_FORMAT_VERSION);
	}
	return node;
}
