/* SHA-256, as bytes and in hexadecimal. */
#pragma once

#include "base/memory.h"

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

/* The same, of bytes that come in pieces. */
struct digester *digester_new(struct arena *arena);
void digester_add(struct digester *digester, const void *data, size_t length);
struct digest digester_finish(struct digester *digester);
