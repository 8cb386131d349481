#include "base/yaml.h"

#include <yaml.h>

#include "base/text.h"

/* Keys are compared pair by pair, and people write far fewer. */
#define MAX_KEYS 1000

struct reader {
	struct arena *arena;
	yaml_parser_t parser;
	yaml_event_t event;
	const char *text;
};

static int fail_at(yaml_mark_t mark, const char *problem, struct error *err)
{
	return fail(err, "line %zu, column %zu: %s", mark.line + 1, mark.column + 1, problem);
}

/* For a byte that is not text, libyaml gives only an offset. */
static yaml_mark_t mark_of_problem(const struct reader *r)
{
	yaml_mark_t mark = { 0 };

	if (r->parser.error != YAML_READER_ERROR)
		return r->parser.problem_mark;
	for (size_t i = 0; i < r->parser.problem_offset; i++) {
		mark.line += r->text[i] == '\n';
		mark.column = r->text[i] == '\n' ? 0 : mark.column + 1;
	}
	return mark;
}

static int advance(struct reader *r, struct error *err)
{
	yaml_event_delete(&r->event);
	if (yaml_parser_parse(&r->parser, &r->event))
		return 0;
	return fail_at(mark_of_problem(r),
		       arena_format(r->arena, "invalid YAML: %s",
				    r->parser.problem ? r->parser.problem : "out of memory"),
		       err);
}

static void locate(struct json *node, yaml_mark_t mark)
{
	node->line = (uint32_t)mark.line + 1;
	node->column = (uint32_t)mark.column + 1;
}

static void read_scalar(const struct reader *r, struct json *node)
{
	const char *const nulls[] = { "", "~", "null", "Null", "NULL", NULL };

	node->length = r->event.data.scalar.length;
	node->text = arena_copy(r->arena, r->event.data.scalar.value, node->length);
	node->kind = r->event.data.scalar.plain_implicit && strings_contain(nulls, node->text) ? JSON_NULL
											       : JSON_STRING;
}

static int read_value(struct reader *r, struct json *node, size_t depth, struct error *err);

static int read_member(struct reader *r, struct json *object, size_t depth, struct error *err)
{
	struct json key = { 0 };
	yaml_mark_t start = r->event.start_mark;

	if (r->event.type == YAML_SCALAR_EVENT)
		read_scalar(r, &key);
	if (!key.text || strlen(key.text) != key.length)
		return fail_at(start, "a key must be a plain word", err);
	if (json_get(object, key.text))
		return fail_at(start, arena_format(r->arena, "the key \"%.80s\" appears twice", key.text),
			       err);
	if (object->length == MAX_KEYS)
		return fail_at(start, "there are too many keys", err);
	struct json *member = json_add(object, key.text, JSON_NULL);

	locate(member, start);
	return advance(r, err) < 0 ? -1 : read_value(r, member, depth, err);
}

static int read_item(struct reader *r, struct json *array, size_t depth, struct error *err)
{
	struct json *item = json_add(array, NULL, JSON_NULL);

	locate(item, r->event.start_mark);
	return read_value(r, item, depth, err);
}

/* Starts at the value's first event, and stops at its last. */
static int read_value(struct reader *r, struct json *node, size_t depth, struct error *err)
{
	if (r->event.type == YAML_ALIAS_EVENT)
		return fail_at(r->event.start_mark,
			       "aliases are not supported: quote a text that starts with *", err);
	if (r->event.type == YAML_SCALAR_EVENT) {
		read_scalar(r, node);
		return 0;
	}
	if (depth == JSON_MAX_DEPTH)
		return fail_at(r->event.start_mark, "nested too deeply", err);
	node->kind = r->event.type == YAML_MAPPING_START_EVENT ? JSON_OBJECT : JSON_ARRAY;
	while (advance(r, err) == 0) {
		if (r->event.type == YAML_MAPPING_END_EVENT || r->event.type == YAML_SEQUENCE_END_EVENT)
			return 0;
		if ((node->kind == JSON_OBJECT ? read_member : read_item)(r, node, depth + 1, err) < 0)
			break;
	}
	return -1;
}

static int read_stream(struct reader *r, struct json *root, struct error *err)
{
	bool has_document = false;

	while (advance(r, err) == 0) {
		if (r->event.type == YAML_STREAM_END_EVENT)
			return 0;
		if (r->event.type != YAML_DOCUMENT_START_EVENT)
			continue;
		if (has_document)
			return fail_at(r->event.start_mark, "a second document starts here", err);
		has_document = true;
		if (advance(r, err) < 0 || read_value(r, root, 0, err) < 0)
			break;
	}
	return -1;
}

int yaml_parse(struct arena *arena, const char *text, size_t length, struct json **root, struct error *err)
{
	struct reader r = { .arena = arena, .text = text ? text : "" };

	if (!yaml_parser_initialize(&r.parser))
		return fail(err, "out of memory");
	yaml_parser_set_input_string(&r.parser, (const unsigned char *)r.text, length);
	*root = json_new(arena, JSON_NULL);
	locate(*root, (yaml_mark_t){ 0 });
	int result = read_stream(&r, *root, err);

	yaml_event_delete(&r.event);
	yaml_parser_delete(&r.parser);
	if ((*root)->kind == JSON_NULL)
		(*root)->kind = JSON_OBJECT;
	return result;
}
