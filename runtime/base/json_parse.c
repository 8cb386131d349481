/* yajl's own tree has no depth limit, loses large numbers and hides NULs, so we use its events. */
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "base/file.h"
#include "base/json.h"
#include "base/utf8.h"

struct builder {
	struct arena *arena;
	struct json *root, *open;
	const char *key;
	struct buffer spelling;
	size_t depth, values;
	struct error *err;
};

/* What a callback returns. */
enum {
	STOP,
	GO_ON
};

static int stop_at(struct builder *b, const struct json *node)
{
	json_blame(node, b->err);
	return STOP;
}

static int add_value(struct builder *b, enum json_kind kind, const void *text, size_t length)
{
	struct json *node = json_new(b->arena, kind);

	if (text) {
		node->text = arena_copy(b->arena, text, length);
		node->length = length;
	}
	if (b->open)
		json_attach(b->open, b->open->kind == JSON_OBJECT ? b->key : NULL, node);
	else
		b->root = node;
	if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
		b->open = node;
		b->depth++;
	}
	if (b->depth > JSON_MAX_DEPTH)
		fail(b->err, "nested more than %d levels deep", JSON_MAX_DEPTH);
	else if (++b->values > JSON_MAX_VALUES)
		fail(b->err, "the document has more than %d values", JSON_MAX_VALUES);
	else
		return GO_ON;
	return stop_at(b, node);
}

static int on_null(void *b)
{
	return add_value(b, JSON_NULL, NULL, 0);
}

static int on_boolean(void *b, int value)
{
	const char *text = value ? "true" : "false";

	return add_value(b, JSON_BOOL, text, strlen(text));
}

static int on_number(void *b, const char *text, size_t length)
{
	return add_value(b, JSON_NUMBER, text, length);
}

static int on_string(void *b, const unsigned char *text, size_t length)
{
	return add_value(b, JSON_STRING, text, length);
}

static int on_object(void *b)
{
	return add_value(b, JSON_OBJECT, NULL, 0);
}

static int on_array(void *b)
{
	return add_value(b, JSON_ARRAY, NULL, 0);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	struct builder *b = context;

	/* As it would be printed: keys that differ only in broken characters are one key to Go. */
	b->spelling.length = 0;
	add_as_utf8(&b->spelling, (const char *)text, length);
	b->key = arena_copy(b->arena, b->spelling.data, b->spelling.length);
	if (strlen(b->key) == b->spelling.length)
		return GO_ON;
	fail(b->err, "a key contains a NUL character");
	return stop_at(b, b->open);
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp((*(const struct json *const *)a)->key, (*(const struct json *const *)b)->key);
}

static const struct json *repeated_member(const struct json *object)
{
	const size_t pointer_size = sizeof(void *);
	scoped_mem const struct json **members = xrealloc(NULL, object->length * pointer_size);
	size_t count = 0;

	json_for_each(member, object)
		members[count++] = member;
	qsort(members, count, pointer_size, compare_keys);
	for (size_t i = 1; i < count; i++)
		if (same(members[i - 1]->key, members[i]->key))
			return members[i];
	return NULL;
}

static int on_end(void *context)
{
	struct builder *b = context;
	/* Readers disagree on which of two equal keys wins, so a checker could pass what we would not run. */
	const struct json *repeated = b->open->kind == JSON_OBJECT ? repeated_member(b->open) : NULL;

	if (repeated) {
		fail(b->err, "the key appears twice");
		return stop_at(b, repeated);
	}
	b->open = b->open->parent;
	b->depth--;
	return GO_ON;
}

static const yajl_callbacks callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_number = on_number,
	.yajl_string = on_string,
	.yajl_start_map = on_object,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end,
	.yajl_start_array = on_array,
	.yajl_end_array = on_end,
};

/* yajl does not check its allocations. */
static void *yajl_resize(void *context, void *old, size_t size)
{
	return xrealloc(old, size);
}

static void *yajl_allocate(void *context, size_t size)
{
	return yajl_resize(context, NULL, size);
}

static void yajl_release(void *context, void *memory)
{
	free(memory);
}

static void describe_syntax_error(yajl_handle parser, struct builder *b, const char *text, size_t offset)
{
	scoped_mem char *message = (char *)yajl_get_error(parser, 0, NULL, 0);
	const char *cause = strstr(message, "error: ");
	size_t line = 1, column = 1;

	/* `offset` counts the byte at fault. */
	for (size_t i = 0; i + 1 < offset; i++) {
		line += text[i] == '\n';
		column = text[i] == '\n' ? 1 : column + 1;
	}
	cause = cause ? cause + strlen("error: ") : message;
	fail(b->err, "invalid JSON at line %zu, column %zu: %.*s", line, column, (int)strcspn(cause, ".\n"),
	     cause);
	json_blame(b->open, b->err);
}

int json_parse(struct arena *arena, const char *text, size_t length, struct json **root, struct error *err)
{
	yajl_alloc_funcs allocator = { .malloc = yajl_allocate,
				       .realloc = yajl_resize,
				       .free = yajl_release };
	struct builder b = { .arena = arena, .err = err };

	if (length == 0)
		return fail(err, "invalid JSON: the document is empty");
	if (skip_byte_order_mark(&text, &length, err) < 0)
		return -1;

	yajl_handle parser = yajl_alloc(&callbacks, &allocator, &b);
	yajl_status status = yajl_parse(parser, (const unsigned char *)text, length);
	size_t offset = status == yajl_status_ok ? length : yajl_get_bytes_consumed(parser);

	if (status == yajl_status_ok)
		status = yajl_complete_parse(parser);
	if (status == yajl_status_error)
		describe_syntax_error(parser, &b, text, offset);
	yajl_free(parser);
	buffer_free(&b.spelling);
	if (status != yajl_status_ok)
		return -1;
	*root = b.root;
	return 0;
}

int json_parse_file(struct arena *arena, int dir_fd, const char *path, struct buffer *text,
		    struct json **root, struct error *err)
{
	const char *name = same(path, "-") ? "standard input" : path;
	scoped_buffer struct buffer unkept = { 0 };

	text = text ? text : &unkept;
	if (read_input(dir_fd, path, JSON_MAX_BYTES, text) < 0) {
		if (errno == EFBIG)
			return fail(err, "%s: larger than the limit of %s", name,
				    format_size(arena, JSON_MAX_BYTES));
		return fail_errno(err, "read %s", name);
	}
	if (json_parse(arena, text->data, text->length, root, err) < 0)
		return fail_while(err, "%s", name);
	return 0;
}
