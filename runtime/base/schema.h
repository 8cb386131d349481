/*
 * Between JSON trees and C structs, by tables of fields. A null is the same as an absent field.
 * Programs write JSON, so an unknown key is ignored. People write YAML, so there it is an error.
 */
#pragma once

#include "base/json.h"
#include "base/text.h"

struct schema;

struct field {
	const char *name;
	size_t offset, size;
	const struct schema *schema;
	bool required;
};

struct schema {
	const struct schema_codec *codec;
	size_t size;
	int64_t min;  /* an integer's range */
	uint64_t max; /* also a list's length, unless it is 0 */
	const struct word *words;
	const struct quantity *quantity;
	const struct field *fields;
	const struct schema *item;
	/* Runs after decoding, to refuse the value or to finish it. */
	int (*check)(const struct json *node, void *value, struct error *err);
};

struct schema_codec {
	int (*decode)(const struct schema *schema, const struct json *node, void *value, struct error *err);
	/* Absent for the kinds that are never written. */
	void (*encode)(const struct schema *schema, const void *value, struct json *node);
};

extern const struct schema_codec codec_bool, codec_integer, codec_string, codec_word, codec_word_set,
	codec_object, codec_list, codec_map, codec_optional, codec_tree, codec_quantity, codec_version;

/* A map is a list of structs that hold the key and then the value, like this one. */
struct pair {
	const char *key, *value;
};
struct pairs LIST(struct pair);

// clang-format off
#define SCHEMA(kind, type, ...) (&(const struct schema){ .codec = &codec_##kind, .size = sizeof(type), __VA_ARGS__ })
#define AS_BOOL SCHEMA(bool, bool)
#define AS_STRING SCHEMA(string, char *)
#define AS_STRINGS AS_LIST(AS_STRING)
#define AS_CHECKED_STRING(checker) SCHEMA(string, char *, .check = (checker))
#define AS_RANGE(type, low, high) SCHEMA(integer, type, .min = (low), .max = (high))
#define AS_U32 AS_RANGE(uint32_t, 0, UINT32_MAX)
#define AS_U64 AS_RANGE(uint64_t, 0, UINT64_MAX)
#define AS_I64 AS_RANGE(int64_t, INT64_MIN, INT64_MAX)
/* Into a uint64_t, from text with a unit. */
#define AS_QUANTITY(kind) SCHEMA(quantity, uint64_t, .quantity = &(kind))
#define AS_SIZE AS_QUANTITY(size_quantity)
#define AS_DURATION AS_QUANTITY(duration_quantity)
/* A uint32_t that must be this number. */
#define AS_FORMAT_VERSION(number) SCHEMA(version, uint32_t, .max = (number))
/* One name from a vocabulary, and an array of names whose values are ORed. */
#define AS_WORD(type, vocabulary) SCHEMA(word, type, .words = (vocabulary))
#define AS_WORD_SET(type, vocabulary) SCHEMA(word_set, type, .words = (vocabulary))
#define AS_OBJECT(type, table, checker) SCHEMA(object, type, .fields = (table), .check = (checker))
#define AS_LIST(of) SCHEMA(list, struct any_list, .item = (of))
#define AS_LIST_UP_TO(most, of) SCHEMA(list, struct any_list, .item = (of), .max = (most))
#define AS_MAP(of) SCHEMA(map, struct any_list, .item = (of))
/* A pointer that stays NULL when the field is absent. */
#define AS_OPTIONAL(of) SCHEMA(optional, void *, .item = (of))
/* The node itself. */
#define AS_TREE SCHEMA(tree, void *)
/* The checker does all the decoding. */
#define AS_CUSTOM(type, decoder) (&(const struct schema){ .size = sizeof(type), .check = (decoder) })
/* For a key that the object's checker reads. */
#define AS_HANDLED_ELSEWHERE (&(const struct schema){ 0 })
#define OBJECT_SCHEMA(type, table, checker) \
	{ .codec = &codec_object, .size = sizeof(type), .fields = (table), .check = (checker) }

/* A table of fields ends with `{ 0 }`. */
#define FIELD_OF(type, key, member, how, needed) \
	{ key, offsetof(type, member), sizeof(__typeof__(((type *)0)->member)), how, needed }
#define FIELD(type, key, member, how) FIELD_OF(struct type, key, member, how, false)
#define REQUIRED(type, key, member, how) FIELD_OF(struct type, key, member, how, true)
// clang-format on

/* `value` starts zeroed or holds defaults. What is decoded lives in the tree's arena. */
int schema_decode(const struct schema *schema, const struct json *node, void *value, struct error *err);
/* The same, from JSON text. */
int schema_parse(struct arena *arena, const struct schema *schema, const char *text, size_t length,
		 void *value, struct error *err);
struct json *schema_encode(struct arena *arena, const struct schema *schema, const void *value);

/* As one line of JSON. */
void schema_print(const struct schema *schema, const void *value, struct buffer *text);
/* The member that a field named `key` is decoded from; `object` if there is none. For blaming. */
const struct json *schema_member(const struct json *object, const char *key);
