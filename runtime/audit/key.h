/* Ed25519 keys. OpenSSL is only ever used in the parent, never in a process that enters a container. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

#define KEY_BYTES 32
#define SIGNATURE_BYTES 64

#define PUBLIC_KEY_FILE "public-key.pem"

struct key {
	struct evp_pkey_st *handle;
	char public_hex[2 * KEY_BYTES + 1];
};

struct signature {
	char hex[2 * SIGNATURE_BYTES + 1];
};

void key_free(struct key *key);
#define scoped_key __attribute__((cleanup(key_free)))

/* Each of these three replaces what `key` held. */
int key_from_seed(const unsigned char seed[KEY_BYTES], struct key *key, struct error *err);
int key_from_hex(const char *public_hex, struct key *key, struct error *err);
/* From a PEM file, as `openssl pkey` reads and writes it. */
int key_load_public(int dir_fd, const char *path, struct key *key, struct error *err);
int key_to_pem(const struct key *key, struct buffer *pem, struct error *err);

int key_sign(const struct key *key, const void *data, size_t length, struct signature *signature,
	     struct error *err);
bool key_verifies(const struct key *key, const void *data, size_t length, const struct signature *signature);
