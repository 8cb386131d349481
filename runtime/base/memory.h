/* Allocation that cannot fail, memory owned by a scope, arenas and growing lists. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define for_each_row(row, table) \
	for (__typeof__(&(table)[0]) row = (table); (row) < (table) + ARRAY_SIZE(table); (row)++)

_Noreturn void out_of_memory(void);
void *xrealloc(void *old, size_t size) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) printf_like(1) __attribute__((returns_nonnull));
char *xvformat(const char *format, va_list args) __attribute__((format(printf, 1, 0), returns_nonnull));

void release_mem(void *variable);
#define scoped_mem __attribute__((cleanup(release_mem)))

/* An arena hands out zeroed memory and frees it all at once. Start with `{ 0 }`. */
struct arena {
	struct arena_block *blocks;
};

void arena_free(struct arena *arena);
#define scoped_arena __attribute__((cleanup(arena_free)))

void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
/* The copy is followed by a NUL. */
void *arena_copy(struct arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
char *arena_format(struct arena *arena, const char *format, ...) printf_like(2)
	__attribute__((returns_nonnull));
#define arena_value(arena, type, value) ((type *)arena_copy(arena, &(type){ value }, sizeof(type)))

/* A list lives in an arena. A zeroed item follows the last, so a list of strings is also an argv. */
// clang-format off
#define LIST(type) { type *items; size_t count, capacity; }
// clang-format on

struct any_list LIST(char);
struct strings LIST(const char *);

/* Adds a zeroed item and returns it. Pointers to earlier items go stale. */
void *list_grow(struct arena *arena, void *list, size_t item_size) __attribute__((returns_nonnull));
#define list_add(arena, list) ((__typeof__((list)->items))list_grow(arena, list, sizeof(*(list)->items)))

#define for_each(item, list) \
	for (__auto_type item = (list).items; (item) && (item) < (list).items + (list).count; (item)++)
