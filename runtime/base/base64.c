#include "base/base64.h"

#include <sodium/utils.h>

#include "base/text.h"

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
