#include "base/schema.h"

#include <assert.h>
#include <inttypes.h>
#include <strings.h>

static const char *const kind_names[] = {
	[JSON_NULL] = "null",	    [JSON_BOOL] = "true or false", [JSON_NUMBER] = "a number",
	[JSON_STRING] = "a string", [JSON_ARRAY] = "an array",	   [JSON_OBJECT] = "an object",
};

static const char *const yaml_kind_names[] = {
	[JSON_NULL] = "nothing",
	[JSON_BOOL] = "true or false",
	[JSON_NUMBER] = "a number",
	[JSON_STRING] = "one value",
	[JSON_ARRAY] = "a list, such as [a, b]",
	[JSON_OBJECT] = "keys with values",
};

static bool is_yaml(const struct json *node)
{
	return node->line > 0;
}

static int expect(const struct json *node, enum json_kind kind, struct error *err)
{
	if (is_yaml(node) && node->kind == JSON_STRING && (kind == JSON_BOOL || kind == JSON_NUMBER))
		return 0;
	if (is_yaml(node) && node->kind != kind)
		return json_fail(node, err, "expected %s, found %s", yaml_kind_names[kind],
				 yaml_kind_names[node->kind]);
	if (node->kind != kind)
		return json_fail(node, err, "expected %s, found %s", kind_names[kind],
				 node->kind == JSON_BOOL ? node->text : kind_names[node->kind]);
	return 0;
}

/* Integers are 32 or 64 bits wide. */
static void store_integer(const struct schema *schema, void *value, uint64_t number)
{
	if (schema->size == sizeof(uint32_t))
		*(uint32_t *)value = (uint32_t)number;
	else
		*(uint64_t *)value = number;
}

static uint64_t load_unsigned(const struct schema *schema, const void *value)
{
	return schema->size == sizeof(uint32_t) ? *(const uint32_t *)value : *(const uint64_t *)value;
}

static int decode_bool(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	static const struct word words[] = { { "true", true },
					     { "false", false },
					     { "yes", true },
					     { "no", false },
					     { "on", true },
					     { "off", false },
					     { 0 } };

	if (expect(node, JSON_BOOL, err) < 0)
		return -1;
	for (const struct word *word = words; word->name; word++) {
		if (strcasecmp(word->name, node->text) == 0) {
			*(bool *)value = word->value;
			return 0;
		}
	}
	return json_fail(node, err, "expected true or false, found \"%.80s\"", node->text);
}

static void encode_bool(const struct schema *schema, const void *value, struct json *node)
{
	json_set_scalar(node, JSON_BOOL, *(const bool *)value ? "true" : "false");
}

static int decode_integer(const struct schema *schema, const struct json *node, void *value,
			  struct error *err)
{
	uint64_t number;
	int64_t negative;

	if (expect(node, JSON_NUMBER, err) < 0)
		return -1;
	if (parse_unsigned(node->text, &number) && number <= schema->max &&
	    (schema->min <= 0 || number >= (uint64_t)schema->min))
		store_integer(schema, value, number);
	else if (parse_signed(node->text, &negative) && negative <= 0 && negative >= schema->min)
		store_integer(schema, value, (uint64_t)negative);
	else
		return json_fail(node, err,
				 "expected a whole number from %" PRId64 " to %" PRIu64 ", found %.40s",
				 schema->min, schema->max, node->text);
	return 0;
}

static int decode_version(const struct schema *schema, const struct json *node, void *value,
			  struct error *err)
{
	if (decode_integer(AS_U32, node, value, err) < 0)
		return -1;
	if (*(uint32_t *)value != schema->max)
		return json_fail(node, err, "is %s, and this maisbx reads %" PRIu64, node->text, schema->max);
	return 0;
}

static int decode_quantity(const struct schema *schema, const struct json *node, void *value,
			   struct error *err)
{
	if (!node->text || !parse_quantity(schema->quantity, node->text, value))
		return json_fail(node, err, "give %s", schema->quantity->advice);
	return 0;
}

static void encode_integer(const struct schema *schema, const void *value, struct json *node)
{
	assert(schema->min >= 0);
	json_set_scalar(node, JSON_NUMBER,
			arena_format(node->arena, "%" PRIu64, load_unsigned(schema, value)));
}

static int decode_string(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	if (expect(node, JSON_STRING, err) < 0)
		return -1;
	if (strlen(node->text) != node->length)
		return json_fail(node, err, "contains a NUL character");
	*(const char **)value = node->text;
	return 0;
}

static void encode_string(const struct schema *schema, const void *value, struct json *node)
{
	json_set_scalar(node, JSON_STRING, *(const char *const *)value);
}

static int decode_word(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	const char *name = NULL;

	if (decode_string(schema, node, &name, err) < 0)
		return -1;
	const struct word *word = word_find(schema->words, name);

	if (word) {
		store_integer(schema, value, word->value);
		return 0;
	}
	scoped_buffer struct buffer choices = { 0 };

	for (word = schema->words; word->name; word++) {
		buffer_add_text(&choices, choices.length > 0 ? ", " : "");
		buffer_add_text(&choices, word->name);
	}
	return json_fail(node, err, "\"%.80s\" is not one of %s", name, choices.data);
}

static void encode_word(const struct schema *schema, const void *value, struct json *node)
{
	json_set_scalar(node, JSON_STRING, word_name(schema->words, load_unsigned(schema, value)));
}

static int decode_word_set(const struct schema *schema, const struct json *node, void *value,
			   struct error *err)
{
	uint64_t set = 0;

	if (expect(node, JSON_ARRAY, err) < 0)
		return -1;
	json_for_each(item, node) {
		if (decode_word(schema, item, value, err) < 0)
			return -1;
		set |= load_unsigned(schema, value);
	}
	store_integer(schema, value, set);
	return 0;
}

/* Go ignores the case of keys. Were we stricter, "noNewprivileges" would confine under runc and not here. */
static const struct json *next_named(const struct json *member, const char *name)
{
	while (member && strcasecmp(member->key, name) != 0)
		member = member->next;
	return member;
}

const struct json *schema_member(const struct json *object, const char *key)
{
	const struct json *member = object->kind == JSON_OBJECT ? next_named(object->first, key) : NULL;

	return member ? member : object;
}

static int check_key(const struct field *fields, const struct json *member, struct error *err)
{
	scoped_buffer struct buffer choices = { 0 };

	for (const struct field *field = fields; field->name; field++) {
		if (same(field->name, member->key))
			return 0;
		buffer_add_text(&choices, field > fields ? ", " : "");
		buffer_add_text(&choices, field->name);
	}
	return json_fail(member, err, "unknown key: choose from %s", choices.data ? choices.data : "none");
}

static int decode_object(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	if (expect(node, JSON_OBJECT, err) < 0)
		return -1;
	json_for_each(member, is_yaml(node) ? node : NULL)
		if (check_key(schema->fields, member, err) < 0)
			return -1;
	for (const struct field *field = schema->fields; field->name; field++) {
		const struct json *member = next_named(node->first, field->name);
		const struct json *twin = member ? next_named(member->next, field->name) : NULL;

		assert(field->size == field->schema->size);
		if (twin)
			return json_fail(twin, err, "the key appears twice, in different letter case");
		if (member && member->kind != JSON_NULL) {
			if (schema_decode(field->schema, member, (char *)value + field->offset, err) < 0)
				return -1;
		} else if (field->required) {
			struct json absent = { .key = field->name,
					       .line = node->line,
					       .column = node->column,
					       .parent = (struct json *)node,
					       .arena = node->arena };

			return json_fail(&absent, err, "is required");
		}
	}
	return 0;
}

static void encode_object(const struct schema *schema, const void *value, struct json *node)
{
	node->kind = JSON_OBJECT;
	for (const struct field *field = schema->fields; field->name; field++)
		json_attach(node, field->name,
			    schema_encode(node->arena, field->schema, (const char *)value + field->offset));
}

static int decode_list(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	if (expect(node, JSON_ARRAY, err) < 0)
		return -1;
	if (schema->max && node->length > schema->max)
		return json_fail(node, err, "has %zu entries; the limit is %" PRIu64, node->length,
				 schema->max);
	/* A list replaces its default. */
	memset(value, 0, sizeof(struct any_list));
	json_for_each(item, node)
		if (item->kind != JSON_NULL &&
		    schema_decode(schema->item, item, list_grow(node->arena, value, schema->item->size),
				  err) < 0)
			return -1;
	return 0;
}

static void encode_list(const struct schema *schema, const void *value, struct json *node)
{
	struct any_list list;

	memcpy(&list, value, sizeof(list));
	node->kind = JSON_ARRAY;
	for (size_t i = 0; i < list.count; i++)
		json_attach(node, NULL,
			    schema_encode(node->arena, schema->item, list.items + i * schema->item->size));
}

static int decode_map(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	assert(schema->item->size % sizeof(char *) == 0);
	if (expect(node, JSON_OBJECT, err) < 0)
		return -1;
	json_for_each(member, node) {
		if (member->kind == JSON_NULL)
			continue;
		const char **key = list_grow(node->arena, value, sizeof(*key) + schema->item->size);

		*key = member->key;
		if (schema_decode(schema->item, member, key + 1, err) < 0)
			return -1;
	}
	return 0;
}

static void encode_map(const struct schema *schema, const void *value, struct json *node)
{
	struct any_list list;

	memcpy(&list, value, sizeof(list));
	node->kind = JSON_OBJECT;
	for (size_t i = 0; i < list.count; i++) {
		const char *const *key = (const void *)(list.items + i * (sizeof(*key) + schema->item->size));

		json_attach(node, *key, schema_encode(node->arena, schema->item, key + 1));
	}
}

static int decode_optional(const struct schema *schema, const struct json *node, void *value,
			   struct error *err)
{
	void *target = arena_alloc(node->arena, schema->item->size);

	memcpy(value, &target, sizeof(target));
	return schema_decode(schema->item, node, target, err);
}

static int decode_tree(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	*(const struct json **)value = node;
	return 0;
}

const struct schema_codec codec_bool = { decode_bool, encode_bool };
const struct schema_codec codec_integer = { decode_integer, encode_integer };
const struct schema_codec codec_string = { decode_string, encode_string };
const struct schema_codec codec_word = { decode_word, encode_word };
const struct schema_codec codec_object = { decode_object, encode_object };
const struct schema_codec codec_list = { decode_list, encode_list };
const struct schema_codec codec_version = { decode_version, encode_integer };
const struct schema_codec codec_quantity = { .decode = decode_quantity };
const struct schema_codec codec_word_set = { .decode = decode_word_set };
const struct schema_codec codec_map = { decode_map, encode_map };
const struct schema_codec codec_optional = { .decode = decode_optional };
const struct schema_codec codec_tree = { .decode = decode_tree };

int schema_decode(const struct schema *schema, const struct json *node, void *value, struct error *err)
{
	if (schema->codec && schema->codec->decode(schema, node, value, err) < 0)
		return -1;
	return schema->check ? schema->check(node, value, err) : 0;
}

int schema_parse(struct arena *arena, const struct schema *schema, const char *text, size_t length,
		 void *value, struct error *err)
{
	struct json *root;

	return json_parse(arena, text, length, &root, err) < 0 ? -1 : schema_decode(schema, root, value, err);
}

struct json *schema_encode(struct arena *arena, const struct schema *schema, const void *value)
{
	struct json *node = json_new(arena, JSON_NULL);

	schema->codec->encode(schema, value, node);
	return node;
}

void schema_print(const struct schema *schema, const void *value, struct buffer *text)
{
	scoped_arena struct arena arena = { 0 };

	json_print(schema_encode(&arena, schema, value), JSON_ONE_LINE, text);
}
