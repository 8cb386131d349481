/* A credential's secret, kept for its lifetime, and the texts that would give it away. */
#pragma once

#include <openssl/ssl.h>
#include <pthread.h>

#include "policy/network.h"

/* An upstream may repeat what it was sent earlier. */
#define REMEMBERED_SECRETS 8

/* Start with `credential` and `tls`. */
struct secret {
	const struct credential *credential;
	SSL_CTX *tls;

	pthread_mutex_t lock;
	uint64_t expires_ms;
	char *values[REMEMBERED_SECRETS]; /* the newest first */
};

/* Leaves in `telltales` the secret, and then its forms in Base64. The redactor knows its escaped ones. */
int secret_get(struct secret *secret, struct arena *arena, struct strings *telltales, struct error *err);
void add_telltales(struct arena *arena, const char *value, struct strings *telltales);

/* From OpenSSL: base/base64.h would make the gate depend on libsodium too. */
const char *base64(struct arena *arena, const char *text);
