/* Strings: comparing and splitting, lists of them, and vocabularies. */
#pragma once

#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"

static inline bool same(const char *a, const char *b)
{
	return a && b && strcmp(a, b) == 0;
}

static inline bool is_empty(const char *text)
{
	return !text || !*text;
}

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

/* What follows `prefix` in `text`, or NULL when `text` does not start with it. */
const char *after_prefix(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
bool consists_of(const char *text, const char *characters);

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Up to the first of the characters in `ends`, or all of it. */
const char *text_before(struct arena *arena, const char *text, const char *ends);
const char *lower_case(struct arena *arena, const char *text);

/* Moves past the byte order mark of a file that someone saved. Fails if it is that of UTF-16. */
int skip_byte_order_mark(const char **text, size_t *length, struct error *err);
/* Without the white space at either end. */
const char *trim(struct arena *arena, const char *text);

/* Empty pieces are dropped. */
struct strings split(struct arena *arena, const char *text, const char *separators);
const char *join(struct arena *arena, struct strings pieces, const char *separator);
/* The NULL-terminated `array` as a list. */
struct strings strings_from(struct arena *arena, const char *const *array);
/* The reverse, which is never NULL. */
const char *const *strings_or_none(struct strings list);
bool strings_contain(const char *const *array, const char *text);
/* Adds `text` unless it is NULL or is there already. */
void add_once(struct arena *arena, struct strings *list, const char *text);
/* The value of the last NAME=VALUE entry for `name`, or NULL. */
const char *env_find(struct strings env, const char *name);

/* A vocabulary is an array of words that ends with a NULL name. */
struct word {
	const char *name;
	uint64_t value;
};

// clang-format off
#define WORD(constant) { #constant, constant }
// clang-format on

const struct word *word_find(const struct word *words, const char *name);
const char *word_name(const struct word *words, uint64_t value);
