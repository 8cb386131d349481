/* A JSON tree in an arena: parsed from text, built by hand, and printed. */
#pragma once

#include "base/buffer.h"
#include "base/number.h"

#define JSON_MAX_BYTES (16 * MIB)
#define JSON_MAX_DEPTH 64
#define JSON_MAX_VALUES 1000000

enum json_kind {
	JSON_NULL,
	JSON_BOOL,
	JSON_NUMBER,
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT
};

struct json {
	enum json_kind kind;
	const char *key;       /* set in an object's members */
	const char *text;      /* a string's bytes, or a number or boolean as written */
	size_t length;	       /* of the text, or the number of children */
	uint32_t line, column; /* 0 unless it was read from YAML */
	struct json *parent, *first, *last, *next;
	struct arena *arena;
};

#define json_for_each(child, node) \
	for (struct json *child = (node) ? (node)->first : NULL; (child); (child) = (child)->next)

int json_parse(struct arena *arena, const char *text, size_t length, struct json **root, struct error *err);
/* `path` may be "-" for standard input. `text`, unless it is NULL, receives the file's bytes. */
int json_parse_file(struct arena *arena, int dir_fd, const char *path, struct buffer *text,
		    struct json **root, struct error *err);

enum json_layout {
	JSON_ONE_LINE,
	JSON_INDENTED
};

/* Ends with a newline. Bytes that are not UTF-8 become U+FFFD. */
void json_print(const struct json *node, enum json_layout layout, struct buffer *out);
int json_write(int fd, const struct json *node, enum json_layout layout);

/* These take NULL, and give NULL for what is absent or of another kind. */
struct json *json_get(const struct json *object, const char *key);
const char *json_get_string(const struct json *object, const char *key);
bool json_get_unsigned(const struct json *object, const char *key, uint64_t *value);

/* `key` is NULL for an array's items. Keys and texts are kept by reference. */
struct json *json_new(struct arena *arena, enum json_kind kind);
struct json *json_attach(struct json *parent, const char *key, struct json *child);
struct json *json_add(struct json *parent, const char *key, enum json_kind kind);
void json_add_bytes(struct json *parent, const char *key, const char *bytes, size_t length);
/* For these two, a NULL text is null. */
void json_set_scalar(struct json *node, enum json_kind kind, const char *text);
void json_add_string(struct json *parent, const char *key, const char *text);
void json_add_strings(struct json *parent, const char *key, const char *const *texts);
void json_add_bool(struct json *parent, const char *key, bool value);
void json_add_unsigned(struct json *parent, const char *key, uint64_t value);
/* For counts and codes, where a negative value stands for "not known" and adds null. */
void json_add_known(struct json *parent, const char *key, int64_t value);
void json_remove(struct json *object, const char *key);

/* Puts the node's path, such as `linux.namespaces[2].type`, and any line and column in front of the error's
 * text. */
struct error *json_blame(const struct json *node, struct error *err);
#define json_fail(node, err, ...) failed(json_blame(node, error_set(err, ERROR_RUNTIME, 0, __VA_ARGS__)))
