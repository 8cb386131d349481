#include "audit/key.h"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

static void start_openssl(void)
{
	/* A config file can load modules, and the environment can choose the file. */
	OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT |
				    OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS | OPENSSL_INIT_NO_ADD_ALL_CIPHERS |
				    OPENSSL_INIT_NO_ADD_ALL_DIGESTS,
			    NULL);
}

static void release_digest_context(EVP_MD_CTX **context)
{
	EVP_MD_CTX_free(*context);
}
#define scoped_digest_context __attribute__((cleanup(release_digest_context)))

static void release_bio(BIO **bio)
{
	BIO_free(*bio);
}
#define scoped_bio __attribute__((cleanup(release_bio)))

void key_free(struct key *key)
{
	EVP_PKEY_free(key->handle);
	key->handle = NULL;
}

static int adopt(EVP_PKEY *handle, struct key *key, struct error *err)
{
	unsigned char bytes[KEY_BYTES];
	size_t length = sizeof(bytes);

	key_free(key);
	key->handle = handle;
	if (!handle || EVP_PKEY_get_base_id(handle) != EVP_PKEY_ED25519 ||
	    EVP_PKEY_get_raw_public_key(handle, bytes, &length) != 1) {
		key_free(key);
		return fail(err, "not an Ed25519 key");
	}
	hex_encode(bytes, sizeof(bytes), key->public_hex);
	return 0;
}

int key_from_seed(const unsigned char seed[KEY_BYTES], struct key *key, struct error *err)
{
	start_openssl();
	return adopt(EVP_PKEY_new_raw_private_key_ex(NULL, "ED25519", NULL, seed, KEY_BYTES), key, err);
}

int key_from_hex(const char *public_hex, struct key *key, struct error *err)
{
	unsigned char bytes[KEY_BYTES];

	if (!public_hex || !hex_decode(public_hex, bytes, sizeof(bytes)))
		return fail(err, "not an Ed25519 key");
	start_openssl();
	return adopt(EVP_PKEY_new_raw_public_key_ex(NULL, "ED25519", NULL, bytes, KEY_BYTES), key, err);
}

int key_load_public(int dir_fd, const char *path, struct key *key, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	if (read_file(dir_fd, path, 64 * KIB, &text) < 0)
		return fail_errno(err, "read the public key %s", path);
	start_openssl();
	scoped_bio BIO *bio = BIO_new_mem_buf(text.data, (int)text.length);

	return adopt(PEM_read_bio_PUBKEY(bio, NULL, NULL, ""), key, err) < 0 ? fail_while(err, "%s", path)
									     : 0;
}

int key_to_pem(const struct key *key, struct buffer *pem, struct error *err)
{
	scoped_bio BIO *bio = BIO_new(BIO_s_mem());
	char *text;

	if (!bio || PEM_write_bio_PUBKEY(bio, key->handle) != 1)
		return fail(err, "OpenSSL could not write the public key");
	long length = BIO_get_mem_data(bio, &text);

	buffer_add(pem, text, (size_t)length);
	return 0;
}

int key_sign(const struct key *key, const void *data, size_t length, struct signature *signature,
	     struct error *err)
{
	scoped_digest_context EVP_MD_CTX *context = EVP_MD_CTX_new();
	unsigned char bytes[SIGNATURE_BYTES];
	size_t size = sizeof(bytes);

	if (!context || EVP_DigestSignInit(context, NULL, NULL, NULL, key->handle) != 1 ||
	    EVP_DigestSign(context, bytes, &size, data, length) != 1)
		return fail(err, "OpenSSL could not sign");
	hex_encode(bytes, sizeof(bytes), signature->hex);
	return 0;
}

bool key_verifies(const struct key *key, const void *data, size_t length, const struct signature *signature)
{
	scoped_digest_context EVP_MD_CTX *context = EVP_MD_CTX_new();
	unsigned char bytes[SIGNATURE_BYTES];

	return context && hex_decode(signature->hex, bytes, sizeof(bytes)) &&
	       EVP_DigestVerifyInit(context, NULL, NULL, NULL, key->handle) == 1 &&
	       EVP_DigestVerify(context, bytes, sizeof(bytes), data, length) == 1;
}
