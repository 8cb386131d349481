/* SHA-256, in hexadecimal. */
#pragma once

#include <stddef.h>

#define DIGEST_BYTES 32

struct digest {
	char hex[2 * DIGEST_BYTES + 1];
};

struct digest digest_of(const void *data, size_t length);
