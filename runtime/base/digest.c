#include "base/digest.h"

/* The older calls skip OpenSSL's provider start-up, which takes longer than hashing a config. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "base/hex.h"

struct hash hash_both(const void *prefix, size_t prefix_length, const void *data, size_t length)
{
	SHA256_CTX context;
	struct hash hash;

	SHA256_Init(&context);
	SHA256_Update(&context, prefix, prefix_length);
	SHA256_Update(&context, data, length);
	SHA256_Final(hash.bytes, &context);
	return hash;
}

static struct digest spell(struct hash hash)
{
	struct digest digest;

	hex_encode(hash.bytes, sizeof(hash.bytes), digest.hex);
	return digest;
}

struct digest digest_of(const void *data, size_t length)
{
	return spell(hash_both("", 0, data, length));
}

struct digester {
	SHA256_CTX context;
};

struct digester *digester_new(struct arena *arena)
{
	struct digester *digester = arena_alloc(arena, sizeof(*digester));

	SHA256_Init(&digester->context);
	return digester;
}

void digester_add(struct digester *digester, const void *data, size_t length)
{
	SHA256_Update(&digester->context, data, length);
}

struct digest digester_finish(struct digester *digester)
{
	struct hash hash;

	SHA256_Final(hash.bytes, &digester->context);
	return spell(hash);
}
