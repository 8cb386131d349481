#include "base/encoding.h"

#include <sodium/utils.h>

#include "base/text.h"

static const char hex_digits[] = "0123456789abcdef";

void hex_encode(const void *bytes, size_t count, char *hex)
{
	for (const unsigned char *byte = bytes; count-- > 0; byte++) {
		*hex++ = hex_digits[*byte >> 4];
		*hex++ = hex_digits[*byte & 15];
	}
	*hex = '\0';
}

bool hex_decode(const char *hex, void *bytes, size_t count)
{
	if (strlen(hex) != 2 * count || !consists_of(hex, hex_digits))
		return false;
	for (unsigned char *byte = bytes; *hex; hex += 2)
		*byte++ = (unsigned char)((strchr(hex_digits, hex[0]) - hex_digits) << 4 |
					  (strchr(hex_digits, hex[1]) - hex_digits));
	return true;
}

const char *to_base64(struct arena *arena, const void *bytes, size_t count)
{
	size_t size = sodium_base64_encoded_len(count, sodium_base64_VARIANT_ORIGINAL);

	return sodium_bin2base64(arena_alloc(arena, size), size, bytes, count,
				 sodium_base64_VARIANT_ORIGINAL);
}

bool from_base64(const char *text, void *bytes, size_t count)
{
	scoped_arena struct arena arena = { 0 };
	size_t found = 0;

	return text &&
	       sodium_base642bin(bytes, count, text, strlen(text), NULL, &found, NULL,
				 sodium_base64_VARIANT_ORIGINAL) == 0 &&
	       found == count && same(to_base64(&arena, bytes, count), text);
}
