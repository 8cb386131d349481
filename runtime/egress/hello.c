#include "egress/hello.h"

#include <openssl/err.h>
#include <string.h>

#include "policy/endpoint.h"

/* RFC 6066: the list's length, the name's type, and the name's length. */
#define NAME_OFFSET 5

static size_t read_length(const unsigned char *bytes)
{
	return (size_t)bytes[0] << 8 | bytes[1];
}

/* Exactly one name, or the server could choose another than we did. */
static const char *read_name(struct arena *arena, const unsigned char *list, size_t length)
{
	if (length < NAME_OFFSET || read_length(list) != length - 2 || list[2] != TLSEXT_NAMETYPE_host_name ||
	    read_length(list + 3) != length - NAME_OFFSET)
		return NULL;

	const char *name = arena_copy(arena, list + NAME_OFFSET, length - NAME_OFFSET);

	return strlen(name) == length - NAME_OFFSET ? parse_host(arena, name) : NULL;
}

static int on_hello(SSL *tls, int *alert, void *unused)
{
	struct hello *hello = SSL_get_app_data(tls);
	const unsigned char *list;
	size_t length;
	bool has_name = SSL_client_hello_get0_ext(tls, TLSEXT_TYPE_server_name, &list, &length);

	hello->name = has_name ? read_name(hello->arena, list, length) : NULL;
	hello->state = has_name && !hello->name ? HELLO_INVALID : HELLO_WHOLE;
	return SSL_CLIENT_HELLO_RETRY;
}

SSL_CTX *hello_context_new(void)
{
	SSL_CTX *context = SSL_CTX_new(TLS_server_method());

	if (context)
		SSL_CTX_set_client_hello_cb(context, on_hello, NULL);
	return context;
}

struct hello hello_new(struct arena *arena, SSL_CTX *context)
{
	SSL *tls = SSL_new(context);

	if (tls)
		SSL_set_bio(tls, BIO_new(BIO_s_mem()), BIO_new(BIO_s_null()));
	return (struct hello){ tls, arena, tls ? HELLO_PARTIAL : HELLO_INVALID };
}

void hello_free(struct hello *hello)
{
	SSL_free(hello->tls);
	ERR_clear_error();
}

void hello_feed(struct hello *hello, const void *data, size_t length)
{
	if (hello->state != HELLO_PARTIAL)
		return;
	SSL_set_app_data(hello->tls, hello);
	BIO_write(SSL_get_rbio(hello->tls), data, (int)length);

	int problem = SSL_get_error(hello->tls, SSL_accept(hello->tls));

	if (hello->state == HELLO_PARTIAL && problem != SSL_ERROR_WANT_READ)
		hello->state = HELLO_INVALID;
}
