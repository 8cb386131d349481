/* The two encodings of Protocol Buffers that CRIU's messages use: whole numbers, and runs of bytes. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

void wire_add_number(struct buffer *message, unsigned field, uint64_t number);
/* A NULL text adds nothing. */
void wire_add_text(struct buffer *message, unsigned field, const char *text);
/* Frees `inner`. */
void wire_add_message(struct buffer *message, unsigned field, struct buffer *inner);

struct wire_value {
	uint64_t number; /* for bytes, how many */
	const char *bytes;
};

/* All zero if the message has no such field, or is malformed before it. */
struct wire_value wire_find(struct wire_value message, unsigned field);
