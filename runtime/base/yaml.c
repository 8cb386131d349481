#include "base/yaml.h"

#include <yaml.h>

#include "base/set.h"
#include "base/text.h"

/* Keys are compared pair by pair, and people write far fewer. */
#define MAX_KEYS 1000
#define MAX_ANCHORS 1000
/* In all, for aliases of aliases double the size with each line. */
#define MAX_REPEATED_VALUES 100000
#define MAX_REPEATED_BYTES (16 * MIB)
#define MERGE_KEY "<<"
#define EXTENSION_PREFIX "x-"

struct anchor {
	const char *name;
	const struct json *node; /* NULL until its end, so that nothing can hold itself */
};

struct reader {
	struct arena *arena;
	yaml_parser_t parser;
	yaml_event_t event;
	const char *text;
	size_t length;
	struct LIST(struct anchor) anchors;
	size_t repeated_values, repeated_bytes;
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

/* These two cannot be seen, and libyaml's own words do not name them. */
static const char *hint_for_line(const struct reader *r, size_t number)
{
	const char *line = r->text, *end = r->text + r->length, *next;

	for (; (next = memchr(line, '\n', (size_t)(end - line))) && number > 0; number--)
		line = next + 1;
	size_t length = (size_t)((next ? next : end) - line);

	return memchr(line, '\t', length)	     ? " (the line has a tab: use spaces)"
	       : memmem(line, length, "\xc2\xa0", 2) ? " (the line has a no-break space: use a plain one)"
						     : "";
}

static int advance(struct reader *r, struct error *err)
{
	yaml_event_delete(&r->event);
	if (yaml_parser_parse(&r->parser, &r->event))
		return 0;

	yaml_mark_t mark = mark_of_problem(r);

	return fail_at(mark,
		       arena_format(r->arena, "invalid YAML: %s%s",
				    r->parser.problem ? r->parser.problem : "out of memory",
				    hint_for_line(r, mark.line)),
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

/* What is inside the copy keeps the line and column at which it was written. */
static int repeat(struct reader *r, const struct json *original, struct json *copy, size_t depth,
		  struct error *err)
{
	r->repeated_bytes += (original->text ? original->length : 0) + (copy->key ? strlen(copy->key) : 0);
	if (++r->repeated_values > MAX_REPEATED_VALUES || r->repeated_bytes > MAX_REPEATED_BYTES)
		return fail_at(r->event.start_mark,
			       arena_format(r->arena, "aliases repeat more than the limit of %d values or %s",
					    MAX_REPEATED_VALUES, format_size(r->arena, MAX_REPEATED_BYTES)),
			       err);
	if (original->kind >= JSON_ARRAY && depth == JSON_MAX_DEPTH)
		return fail_at(r->event.start_mark, "nested too deeply", err);
	copy->kind = original->kind;
	copy->text = original->text;
	copy->length = original->text ? original->length : 0;
	json_for_each(child, original) {
		struct json *twin = json_add(copy, child->key, JSON_NULL);

		twin->line = child->line;
		twin->column = child->column;
		if (repeat(r, child, twin, depth + 1, err) < 0)
			return -1;
	}
	return 0;
}

static int read_alias(struct reader *r, struct json *node, size_t depth, struct error *err)
{
	const char *name = (const char *)r->event.data.alias.anchor;
	const struct json *original = NULL;

	for_each(anchor, r->anchors)
		if (same(anchor->name, name))
			original = anchor->node;
	if (original)
		return repeat(r, original, node, depth, err);
	return fail_at(
		r->event.start_mark,
		arena_format(
			r->arena,
			"no value that ends before here is marked &%.80s: quote a text that starts with *",
			name),
		err);
}

/* The source stays whole, as it may have an anchor. */
static int merge(struct json *object, struct set *keys, const struct json *source, struct error *err)
{
	if (source->kind != JSON_OBJECT)
		return json_fail(source, err, "give keys with values, as by *NAME, or a list of such");
	json_for_each(member, source) {
		if (!set_add(keys, member->key))
			continue;
		if (object->length == MAX_KEYS)
			return json_fail(source, err, "there are too many keys");
		struct json *twin =
			json_attach(object, member->key, arena_copy(object->arena, member, sizeof(*member)));

		json_for_each(child, twin)
			child->parent = twin;
	}
	return 0;
}

/* A mapping's own keys come first, and then those of each source in turn (yaml.org/type/merge.html). */
static int apply_merge_key(struct json *object, struct error *err)
{
	const struct json *sources = json_get(object, MERGE_KEY);
	scoped_set struct set keys = { 0 };

	if (!sources)
		return 0;
	json_remove(object, MERGE_KEY);
	json_for_each(member, object)
		set_add(&keys, member->key);
	if (sources->kind != JSON_ARRAY)
		return merge(object, &keys, sources, err);
	json_for_each(source, sources)
		if (merge(object, &keys, source, err) < 0)
			return -1;
	return 0;
}

static int read_collection(struct reader *r, struct json *node, size_t depth, struct error *err)
{
	if (depth == JSON_MAX_DEPTH)
		return fail_at(r->event.start_mark, "nested too deeply", err);
	node->kind = r->event.type == YAML_MAPPING_START_EVENT ? JSON_OBJECT : JSON_ARRAY;
	while (advance(r, err) == 0) {
		if (r->event.type == YAML_MAPPING_END_EVENT || r->event.type == YAML_SEQUENCE_END_EVENT)
			return apply_merge_key(node, err);
		if ((node->kind == JSON_OBJECT ? read_member : read_item)(r, node, depth + 1, err) < 0)
			break;
	}
	return -1;
}

static const yaml_char_t *anchor_of(const yaml_event_t *event)
{
	return event->type == YAML_SCALAR_EVENT		 ? event->data.scalar.anchor
	       : event->type == YAML_MAPPING_START_EVENT ? event->data.mapping_start.anchor
							 : event->data.sequence_start.anchor;
}

/* Starts at the value's first event, and stops at its last. */
static int read_value(struct reader *r, struct json *node, size_t depth, struct error *err)
{
	if (r->event.type == YAML_ALIAS_EVENT)
		return read_alias(r, node, depth, err);

	bool has_anchor = anchor_of(&r->event);
	size_t place = r->anchors.count;

	if (has_anchor && place == MAX_ANCHORS)
		return fail_at(r->event.start_mark,
			       arena_format(r->arena, "there are more than %d anchors", MAX_ANCHORS), err);
	if (has_anchor)
		list_add(r->arena, &r->anchors)->name = arena_format(r->arena, "%s", anchor_of(&r->event));
	if (r->event.type == YAML_SCALAR_EVENT)
		read_scalar(r, node);
	else if (read_collection(r, node, depth, err) < 0)
		return -1;
	if (has_anchor)
		r->anchors.items[place].node = node;
	return 0;
}

/* As in a Compose file, these are a place for anchors. */
static void remove_extensions(struct json *root)
{
	for (struct json *member = root->first, *next; member; member = next) {
		next = member->next;
		if (member->key && after_prefix(member->key, EXTENSION_PREFIX))
			json_remove(root, member->key);
	}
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
	struct reader r = { .arena = arena, .text = text ? text : "", .length = length };

	if (!yaml_parser_initialize(&r.parser))
		return fail(err, "out of memory");
	yaml_parser_set_input_string(&r.parser, (const unsigned char *)r.text, length);
	*root = json_new(arena, JSON_NULL);
	locate(*root, (yaml_mark_t){ 0 });
	int result = read_stream(&r, *root, err);

	yaml_event_delete(&r.event);
	yaml_parser_delete(&r.parser);
	remove_extensions(*root);
	if ((*root)->kind == JSON_NULL)
		(*root)->kind = JSON_OBJECT;
	return result;
}
