#include "audit/key.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <stdio.h>
#include <sys/random.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"

#define KEY_FORMAT_VERSION 1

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

	key->handle = handle;
	if (!handle || EVP_PKEY_get_base_id(handle) != EVP_PKEY_ED25519 ||
	    EVP_PKEY_get_raw_public_key(handle, bytes, &length) != 1) {
		key_free(key);
		return fail(err, "not an Ed25519 key");
	}
	hex_encode(bytes, sizeof(bytes), key->public_hex);
	return 0;
}

static int from_seed(unsigned char seed[KEY_BYTES], struct key *key, struct error *err)
{
	start_openssl();
	int result = adopt(EVP_PKEY_new_raw_private_key_ex(NULL, "ED25519", NULL, seed, KEY_BYTES), key, err);

	explicit_bzero(seed, KEY_BYTES);
	return result;
}

int key_load_private(int dir_fd, struct key *key, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	unsigned char seed[KEY_BYTES];
	uint64_t version = 0;
	struct json *root;

	if (json_parse_file(&arena, dir_fd, PRIVATE_KEY_FILE, NULL, &root, err) < 0)
		return -1;
	const char *hex = json_get_string(root, "ed25519_seed");

	if (!json_get_unsigned(root, "version", &version) || version != KEY_FORMAT_VERSION || !hex ||
	    !hex_decode(hex, seed, sizeof(seed)))
		return fail(err, PRIVATE_KEY_FILE " is not a key of format version %d", KEY_FORMAT_VERSION);
	return from_seed(seed, key, err);
}

static int store(int dir_fd, const char *name, mode_t mode, const char *text, struct error *err)
{
	const char *temporary = "key.new";

	unlinkat(dir_fd, temporary, 0);
	scoped_fd int fd = openat(dir_fd, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);

	if (fd < 0 || write_all(fd, text, strlen(text)) < 0 || fsync(fd) < 0 ||
	    renameat(dir_fd, temporary, dir_fd, name) < 0 || fsync(dir_fd) < 0)
		return fail_errno(err, "write %s", name);
	return 0;
}

int key_create(int dir_fd, struct key *key, struct error *err)
{
	scoped_buffer struct buffer pem = { 0 };
	unsigned char seed[KEY_BYTES];
	char hex[2 * KEY_BYTES + 1];

	if (getrandom(seed, sizeof(seed), 0) != sizeof(seed))
		return fail_errno(err, "get random bytes");
	hex_encode(seed, sizeof(seed), hex);
	scoped_mem char *text =
		xformat("{\"version\":%d,\"ed25519_seed\":\"%s\"}\n", KEY_FORMAT_VERSION, hex);

	/* The private key goes last: once it is there, the pair is whole. */
	if (from_seed(seed, key, err) < 0 || key_to_pem(key, &pem, err) < 0 ||
	    store(dir_fd, PUBLIC_KEY_FILE, 0644, pem.data, err) < 0 ||
	    store(dir_fd, PRIVATE_KEY_FILE, 0600, text, err) < 0) {
		key_free(key);
		return -1;
	}
	return 0;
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
