#include "base/buffer.h"

#include <string.h>

#include "base/memory.h"

void buffer_free(struct buffer *buffer)
{
	release_mem(&buffer->data);
	*buffer = (struct buffer){ 0 };
}

void buffer_add(struct buffer *buffer, const void *data, size_t length)
{
	if (!buffer->data || buffer->length + length >= buffer->capacity) {
		buffer->capacity = (buffer->length + length) * 3 / 2 + 256;
		buffer->data = xrealloc(buffer->data, buffer->capacity);
	}
	if (length > 0)
		memcpy(buffer->data + buffer->length, data, length);
	buffer->length += length;
	buffer->data[buffer->length] = '\0';
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}
