#include "egress/stream.h"

#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>

#include "base/fd.h"
#include "policy/address.h"

#define HANDSHAKE_TIMEOUT_MS (30 * SECOND_MS)

void socket_set_timeout(int fd, uint64_t ms)
{
	struct timeval timeout = { .tv_sec = (time_t)(ms / SECOND_MS) };

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout));
	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
}

void stream_open(struct stream *stream, int fd)
{
	stream->fd = fd;
	stream->tls = NULL;
	stream->start = stream->end = 0;
	socket_set_timeout(fd, IDLE_TIMEOUT_MS);
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
	setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){ 1 }, sizeof(int));
}

void stream_close(struct stream *stream)
{
	if (stream->fd < 0)
		return;
	SSL_free(stream->tls);
	release_fd(&stream->fd);
}

static ssize_t read_tls(SSL *tls, char *into, size_t room)
{
	size_t count;

	ERR_clear_error();
	if (SSL_read_ex(tls, into, room, &count))
		return (ssize_t)count;
	return SSL_get_error(tls, 0) == SSL_ERROR_ZERO_RETURN ? 0 : -1;
}

ssize_t stream_fill(struct stream *stream)
{
	if (stream_unused(stream) == 0)
		stream->start = stream->end = 0;

	char *into = stream->data + stream->end;
	size_t room = sizeof(stream->data) - stream->end;
	ssize_t count = room == 0     ? -1
			: stream->tls ? read_tls(stream->tls, into, room)
				      : TEMP_FAILURE_RETRY(read(stream->fd, into, room));

	if (count > 0)
		stream->end += (size_t)count;
	return count;
}

int stream_write(struct stream *stream, const void *data, size_t length)
{
	if (!stream->tls || length == 0)
		return write_all(stream->fd, data, length);
	return SSL_write_ex(stream->tls, data, length, &length) ? 0 : -1;
}

static const char *tls_problem(void)
{
	const char *reason = ERR_reason_error_string(ERR_peek_last_error());

	return reason ? reason : "the connection ended";
}

SSL_CTX *tls_client_context(const char *ca_file, struct error *err)
{
	SSL_CTX *context = SSL_CTX_new(TLS_client_method());

	if (!context || !SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) ||
	    !(ca_file ? SSL_CTX_load_verify_file(context, ca_file)
		      : SSL_CTX_set_default_verify_paths(context))) {
		fail(err, "load the certificates of %s: %s", ca_file ? ca_file : "the system", tls_problem());
		SSL_CTX_free(context);
		return NULL;
	}
	SSL_CTX_set_verify(context, SSL_VERIFY_PEER, NULL);
	/* Many servers end a reply by closing, and send no alert first. */
	SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF);
	return context;
}

static bool expect_host(SSL *tls, const char *host)
{
	struct in6_addr address;

	if (parse_address(host, &address))
		return X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host);
	return SSL_set_tlsext_host_name(tls, host) && SSL_set1_host(tls, host);
}

int stream_start_tls(struct stream *stream, SSL_CTX *context, const char *host, struct error *err)
{
	SSL *tls = stream->tls = SSL_new(context);

	socket_set_timeout(stream->fd, HANDSHAKE_TIMEOUT_MS);
	if (!tls || !expect_host(tls, host) || !SSL_set_fd(tls, stream->fd) || SSL_connect(tls) != 1) {
		long verdict = tls ? SSL_get_verify_result(tls) : X509_V_OK;

		return fail(err, "TLS with %s: %s", host,
			    verdict == X509_V_OK ? tls_problem() : X509_verify_cert_error_string(verdict));
	}
	socket_set_timeout(stream->fd, IDLE_TIMEOUT_MS);
	return 0;
}
