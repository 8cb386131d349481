#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Under ASan each allocation gets a block of its own, so that an overrun is seen. */
#if defined(__SANITIZE_ADDRESS__) || defined(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
#define BLOCK_SIZE 0
#else
#define BLOCK_SIZE 32768
#endif

struct arena_block {
	struct arena_block *next;
	size_t used, size;
	alignas(max_align_t) char bytes[];
};

_Noreturn void out_of_memory(void)
{
	fputs("maisbx: out of memory\n", stderr);
	_exit(125);
}

void *xrealloc(void *old, size_t size)
{
	void *memory = realloc(old, size ? size : 1);

	if (!memory)
		out_of_memory();
	return memory;
}

char *xvformat(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		out_of_memory();
	return text;
}

char *xformat(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = xvformat(format, args);
	va_end(args);
	return text;
}

void release_mem(void *variable)
{
	int saved = errno;

	free(*(void **)variable);
	errno = saved;
}

void arena_free(struct arena *arena)
{
	while (arena->blocks) {
		scoped_mem struct arena_block *block = arena->blocks;

		arena->blocks = block->next;
	}
}

void *arena_alloc(struct arena *arena, size_t size)
{
	struct arena_block *block = arena->blocks;

	if (!block || block->used + size > block->size) {
		size_t block_size = size + BLOCK_SIZE;

		block = xrealloc(NULL, sizeof(*block) + block_size);
		*block = (struct arena_block){ .next = arena->blocks, .size = block_size };
		arena->blocks = block;
	}
	void *memory = block->bytes + block->used;

	block->used += (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
	return memset(memory, 0, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
	void *copy = arena_alloc(arena, size + 1);

	return size > 0 ? memcpy(copy, data, size) : copy;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	scoped_mem char *text = xvformat(format, args);
	va_end(args);
	return arena_copy(arena, text, strlen(text));
}

void *list_grow(struct arena *arena, void *list, size_t item_size)
{
	struct any_list any;

	/* Copied, since the list's real type is not ours to alias. */
	memcpy(&any, list, sizeof(any));
	if (any.count >= any.capacity) {
		any.capacity = any.count * 2 + 3;
		char *items = arena_alloc(arena, (any.capacity + 1) * item_size);

		any.items = any.count > 0 ? memcpy(items, any.items, any.count * item_size) : items;
	}
	any.count++;
	memcpy(list, &any, sizeof(any));
	return any.items + (any.count - 1) * item_size;
}
