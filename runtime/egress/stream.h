/* One blocking TCP connection, perhaps under TLS, and what has been read from it but not yet used. */
#pragma once

#include <openssl/ssl.h>

#include "base/number.h"

#define STREAM_BYTES (128 * KIB)
/* A model can think for minutes before its first byte. */
#define IDLE_TIMEOUT_MS (15 * MINUTE_MS)

struct stream {
	int fd; /* -1 when closed */
	SSL *tls;
	size_t start, end;
	char data[STREAM_BYTES];
};

/* Takes the fd. */
void stream_open(struct stream *stream, int fd);
void stream_close(struct stream *stream);
/* How long one read or write, or a connect(), may wait. */
void socket_set_timeout(int fd, uint64_t ms);

static inline size_t stream_unused(const struct stream *stream)
{
	return stream->end - stream->start;
}

/* Reads more, after what is unused. Returns how much: 0 at the end, and -1 on an error or with no room. */
ssize_t stream_fill(struct stream *stream);
int stream_write(struct stream *stream, const void *data, size_t length);

/* Trusts the system's authorities, or only those in `ca_file`. */
SSL_CTX *tls_client_context(const char *ca_file, struct error *err);
/* Fails unless the server proves that it is `host`. */
int stream_start_tls(struct stream *stream, SSL_CTX *context, const char *host, struct error *err);
