/* The server name in a TLS ClientHello. OpenSSL reads the hello, and is stopped before it answers. */
#pragma once

#include <openssl/ssl.h>

#include "base/memory.h"

enum hello_state {
	HELLO_PARTIAL,
	HELLO_INVALID,
	HELLO_WHOLE,
};

struct hello {
	SSL *tls;
	struct arena *arena;
	enum hello_state state;
	const char *name; /* NULL when it names no server */
};

SSL_CTX *hello_context_new(void);

struct hello hello_new(struct arena *arena, SSL_CTX *context);
void hello_free(struct hello *hello);
#define scoped_hello __attribute__((cleanup(hello_free)))

/* Takes the client's next bytes, while the state is HELLO_PARTIAL. */
void hello_feed(struct hello *hello, const void *data, size_t length);
