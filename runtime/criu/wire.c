#include "criu/wire.h"

#include <string.h>

#define KIND_BITS 3
#define DIGIT_BITS 7
#define MORE_DIGITS 0x80U

enum kind {
	KIND_NUMBER = 0,
	KIND_BYTES = 2,
};

static void add_varint(struct buffer *message, uint64_t number)
{
	for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
		buffer_add(message, &(uint8_t){ (uint8_t)(number | MORE_DIGITS) }, 1);
	buffer_add(message, &(uint8_t){ (uint8_t)number }, 1);
}

void wire_add_number(struct buffer *message, unsigned field, uint64_t number)
{
	add_varint(message, field << KIND_BITS | KIND_NUMBER);
	add_varint(message, number);
}

static void add_bytes(struct buffer *message, unsigned field, const char *bytes, size_t length)
{
	add_varint(message, field << KIND_BITS | KIND_BYTES);
	add_varint(message, length);
	buffer_add(message, length ? bytes : "", length);
}

void wire_add_text(struct buffer *message, unsigned field, const char *text)
{
	if (text)
		add_bytes(message, field, text, strlen(text));
}

void wire_add_message(struct buffer *message, unsigned field, struct buffer *inner)
{
	add_bytes(message, field, inner->data, inner->length);
	buffer_free(inner);
}

static bool take_varint(struct wire_value *rest, uint64_t *number)
{
	*number = 0;
	for (unsigned shift = 0; shift < 64 && rest->number > 0; shift += DIGIT_BITS) {
		uint8_t digit = (uint8_t)*rest->bytes++;

		rest->number--;
		*number |= (uint64_t)(digit & ~MORE_DIGITS) << shift;
		if (!(digit & MORE_DIGITS))
			return true;
	}
	return false;
}

struct wire_value wire_find(struct wire_value message, unsigned field)
{
	struct wire_value value;
	uint64_t tag;

	while (message.bytes && take_varint(&message, &tag) && take_varint(&message, &value.number)) {
		uint64_t kind = tag % (1U << KIND_BITS);

		value.bytes = kind == KIND_BYTES ? message.bytes : NULL;
		if (value.bytes ? value.number > message.number : kind != KIND_NUMBER)
			break;
		if (tag >> KIND_BITS == field)
			return value;
		if (value.bytes)
			message = (struct wire_value){ message.number - value.number,
						       value.bytes + value.number };
	}
	return (struct wire_value){ 0 };
}
