/* SHA-256, as bytes and in hexadecimal. */
#pragma once

#include <stddef.h>

#define DIGEST_BYTES 32

struct hash {
	unsigned char bytes[DIGEST_BYTES];
};

struct digest {
	char hex[2 * DIGEST_BYTES + 1];
};

/* Of `prefix` and then `data`. */
struct hash hash_both(const void *prefix, size_t prefix_length, const void *data, size_t length);
struct digest digest_of(const void *data, size_t length);
