/* A growing run of bytes. Start with `{ 0 }`; once added to, `data` is followed by a NUL. */
#pragma once

#include <stddef.h>

struct buffer {
	char *data;
	size_t length, capacity;
};

void buffer_free(struct buffer *buffer);
#define scoped_buffer __attribute__((cleanup(buffer_free)))

void buffer_add(struct buffer *buffer, const void *data, size_t length);
void buffer_add_text(struct buffer *buffer, const char *text);
