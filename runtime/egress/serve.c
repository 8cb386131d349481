#include "egress/serve.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "egress/dial.h"
#include "egress/forward.h"
#include "egress/hello.h"
#include "egress/http.h"
#include "egress/tunnel.h"
#include "network/protocol.h"

#define THREAD_STACK_BYTES (512 * KIB)
/* After this long in silence, the protocol may be one in which the server speaks first. */
#define CLIENT_FIRST_MS 100
#define LINGER_MS SECOND_MS

/* Any kind of record, as some servers pass over an alert that comes before the hello. */
static bool resembles_tls(const struct stream *own)
{
	const char *bytes = own->data + own->start;

	return bytes[0] >= SSL3_RT_CHANGE_CIPHER_SPEC && bytes[0] <= SSL3_RT_APPLICATION_DATA &&
	       (stream_unused(own) == 1 || bytes[1] == SSL3_VERSION_MAJOR);
}

static int check_hello(struct client *client, struct error *err)
{
	scoped_hello struct hello hello = hello_new(&client->arena, client->gate->hello_context);
	struct stream *own = &client->own;
	struct in6_addr address;

	for (ssize_t fresh = (ssize_t)stream_unused(own); fresh > 0;) {
		hello_feed(&hello, own->data + own->end - fresh, (size_t)fresh);
		fresh = hello.state == HELLO_PARTIAL ? stream_fill(own) : 0;
	}
	if (hello.state != HELLO_WHOLE)
		return client_refuse(client, NULL, err, "the TLS hello for %s is not valid", client->to.host);
	if (hello.name)
		return client_check_name(client, "TLS server name", hello.name, err);
	if (parse_address(client->to.host, &address) || is_localhost(client->to.host))
		return 0;
	return client_refuse(client, NULL, err, "the TLS hello for %s names no server", client->to.host);
}

static int find_first_speaker(struct client *client, bool *is_server, struct error *err)
{
	if (stream_unused(&client->own) > 0 || client->secret || is_web_port(client->to.port) ||
	    wait_readable(client->own.fd, now_ms() + CLIENT_FIRST_MS))
		return 0;
	if (dial(client, false, err) < 0)
		return -1;

	struct pollfd events[] = { { .fd = client->own.fd, .events = POLLIN },
				   { .fd = client->server.fd, .events = POLLIN } };

	poll(events, ARRAY_SIZE(events), stream_unused(&client->server) > 0 ? 0 : -1);
	*is_server = !events[0].revents;
	return 0;
}

/* For a client whose destination is settled. On the web's ports, what is not TLS must be HTTP. */
static int carry(struct client *client, struct error *err)
{
	struct stream *own = &client->own;
	bool server_is_first = false;

	client->language = SPEAKS_NOTHING;
	if (find_first_speaker(client, &server_is_first, err) < 0)
		return -1;
	if (server_is_first)
		return tunnel(client, err);
	if (stream_unused(own) == 0 && stream_fill(own) <= 0)
		return 0;
	if (!client->secret && resembles_tls(own)) {
		client->language = SPEAKS_TLS;
		if (check_hello(client, err) < 0)
			return -1;
	} else if (client->secret || is_web_port(client->to.port) ||
		   http_resembles_request(own->data + own->start, stream_unused(own))) {
		return forward_requests(client, NULL, err);
	}
	return dial(client, false, err) < 0 ? -1 : tunnel(client, err);
}

static int serve_as_proxy(struct client *client, struct error *err)
{
	const char *established = "HTTP/1.1 200 Connection established\r\n\r\n";
	bool wants_tunnel = false;

	if (forward_requests(client, &wants_tunnel, err) < 0)
		return -1;
	if (!wants_tunnel)
		return 0;
	/* An earlier request's connection may be to the company's proxy. */
	stream_close(&client->server);
	if (dial(client, false, err) < 0)
		return -1;
	return stream_write(&client->own, established, strlen(established)) < 0 ? 0 : carry(client, err);
}

static int serve(struct client *client, struct error *err)
{
	/* The port is at the same place in an IPv4 address. */
	struct sockaddr_in6 local = { 0 };

	getsockname(client->own.fd, (struct sockaddr *)&local, &(socklen_t){ sizeof(local) });

	struct in6_addr address = address_of_socket((struct sockaddr *)&local);
	struct endpoint asked = { format_address(&client->arena, &address), ntohs(local.sin6_port) };

	if (address_to_ipv4(&address) == PROXY_ADDRESS && asked.port == GATE_PORT)
		return serve_as_proxy(client, err);
	if (is_localhost(asked.host))
		asked.host = "localhost";
	return client_aim(client, asked, err) < 0 ? -1 : carry(client, err);
}

/* The reason is in the status line too, which is all that many clients show. */
static const char *http_failure(struct arena *arena, const struct error *cause)
{
	const char *reason = arena_format(arena, "maisbx: %s", printable(arena, cause->text));

	return arena_format(arena,
			    "HTTP/1.1 %d %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
			    "Connection: close\r\n\r\n%s\n",
			    cause->kind == ERROR_REFUSED ? HTTP_STATUS_FORBIDDEN : HTTP_STATUS_BAD_GATEWAY,
			    reason, strlen(reason) + 1, reason);
}

static void tell_failure(struct client *client, const struct error *cause)
{
	bool is_refusal = cause->kind == ERROR_REFUSED;
	const char *reply = http_failure(&client->arena, cause);
	const unsigned char alert[] = {
		SSL3_RT_ALERT,
		3,
		3,
		0,
		2,
		SSL3_AL_FATAL,
		is_refusal ? SSL_AD_ACCESS_DENIED : SSL_AD_INTERNAL_ERROR,
	};
	struct error ignored;

	client_record(client, is_refusal ? "refused" : "failed", NULL, cause->text, &ignored);
	if (client->language == SPEAKS_HTTP)
		stream_write(&client->own, reply, strlen(reply));
	else if (client->language == SPEAKS_TLS)
		stream_write(&client->own, alert, sizeof(alert));
}

/* Closing with bytes unread would reset the connection, and the client could lose our last words. */
static void linger(struct stream *own)
{
	uint64_t deadline = now_ms() + LINGER_MS;

	shutdown(own->fd, SHUT_WR);
	do
		own->start = own->end;
	while (now_ms() < deadline && wait_readable(own->fd, deadline) && stream_fill(own) > 0);
}

static void client_free(struct client *client)
{
	client->gate->open--;
	stream_close(&client->own);
	stream_close(&client->server);
	arena_free(&client->arena);
	free(client);
}

static void *client_main(void *client)
{
	struct error err;

	if (serve(client, &err) < 0)
		tell_failure(client, &err);
	linger(&((struct client *)client)->own);
	client_free(client);
	return NULL;
}

static int start_thread(struct client *client, struct error *err)
{
	uint64_t most = client->gate->network.max_open;
	pthread_attr_t attributes;
	pthread_t thread;

	if (atomic_fetch_add(&client->gate->open, 1) >= most)
		return client_refuse(client, "limit:open_connections", err,
				     "the limit of %" PRIu64 " open connections was reached", most);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	errno = pthread_create(&thread, &attributes, client_main, client);
	return errno ? fail_errno(err, "start a thread") : 0;
}

void serve_next(struct gate *gate, int listener_fd)
{
	int fd = accept4(listener_fd, NULL, NULL, SOCK_CLOEXEC);
	struct error err;

	if (fd < 0) {
		/* With no fd to spare, the listener stays readable, and we would spin. */
		pause_before_retry(NO_DEADLINE);
		return;
	}

	/* The buffers are left untouched, so they cost memory only once they are used. */
	struct client *client = memset(xrealloc(NULL, sizeof(*client)), 0, offsetof(struct client, own));

	client->gate = gate;
	client->era = gate->era;
	client->server.fd = -1;
	stream_open(&client->own, fd);
	if (start_thread(client, &err) < 0) {
		tell_failure(client, &err);
		client_free(client);
	}
}
