/* Strings: comparing, splitting, vocabularies, and making foreign text safe to show. */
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

/* What follows `prefix` in `text`, or NULL when `text` does not start with it. */
const char *after_prefix(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);
bool consists_of(const char *text, const char *characters);
const char *base_name(const char *path);

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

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

/* `path`, taken from the absolute `directory` if relative, without "." or repeated slashes. */
const char *path_join(struct arena *arena, const char *directory, const char *path);
/* An absolute path with each ".." taken out by its text alone. */
const char *path_normalise(struct arena *arena, const char *path);
/* Whether the path is `top` or below it, by its text alone. */
bool path_is_within(const char *path, const char *top);
bool path_climbs(const char *path);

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

bool is_utf8(const char *text);
/* Adds `text`, with U+FFFD in place of each byte that is not UTF-8. */
void add_as_utf8(struct buffer *out, const char *text, size_t length);
/* One line of UTF-8 with no control characters, which a terminal can only display. */
const char *printable(struct arena *arena, const char *text);

void hex_encode(const void *bytes, size_t count, char *hex);
/* Takes exactly 2 * count lower-case digits, so that each value has one spelling. */
bool hex_decode(const char *hex, void *bytes, size_t count);
