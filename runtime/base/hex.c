#include "base/hex.h"

#include "base/text.h"

#include <sys/random.h>
#include <unistd.h>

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

const char *random_hex(struct arena *arena, size_t count)
{
	char *bytes = arena_alloc(arena, count), *hex = arena_alloc(arena, 2 * count + 1);

	TEMP_FAILURE_RETRY(getrandom(bytes, count, 0));
	hex_encode(bytes, count, hex);
	return hex;
}
