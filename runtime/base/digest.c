#include "base/digest.h"

/* The older calls skip OpenSSL's provider start-up, which takes longer than hashing a config. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "base/hex.h"
#include "base/text.h"

struct digest digest_of(const void *data, size_t length)
{
	unsigned char bytes[DIGEST_BYTES];
	struct digest digest;
	SHA256_CTX context;

	SHA256_Init(&context);
	SHA256_Update(&context, data, length);
	SHA256_Final(bytes, &context);
	hex_encode(bytes, sizeof(bytes), digest.hex);
	return digest;
}
