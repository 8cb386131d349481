#include "egress/dial.h"

#include <inttypes.h>
#include <netdb.h>

#include "base/fd.h"
#include "egress/http.h"

#define CONNECT_TIMEOUT_MS (10 * SECOND_MS)
#define MAX_ADDRESSES 8

struct addresses LIST(struct in6_addr);

static int resolve(struct arena *arena, const char *host, struct addresses *addresses, struct error *err)
{
	struct addrinfo *found;

	if (same(host, "localhost")) {
		*list_add(arena, addresses) = address_from_ipv4(INADDR_LOOPBACK);
		*list_add(arena, addresses) = in6addr_loopback;
		return 0;
	}
	int problem = getaddrinfo(host, NULL, &(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found);

	if (problem != 0)
		return fail(err, "resolve %s: %s", host, gai_strerror(problem));
	for (const struct addrinfo *one = found; one && addresses->count < MAX_ADDRESSES; one = one->ai_next)
		*list_add(arena, addresses) = address_of_socket(one->ai_addr);
	freeaddrinfo(found);
	return 0;
}

/* A credential's upstream is the operator's own choice, and must prove its name over TLS. */
static int keep_permitted(struct client *client, struct addresses *addresses, struct error *err)
{
	struct addresses permitted = { 0 };
	struct endpoint to = client->to;

	for_each(address, *addresses)
		if (client->secret || allow_permits_address(client->gate->rules, address, to.port))
			*list_add(&client->arena, &permitted) = *address;
	if (permitted.count > 0 || addresses->count == 0) {
		*addresses = permitted;
		return 0;
	}

	const char *first = format_address(&client->arena, addresses->items);

	*list_add(&client->arena, &client->denied) = client_denied_host(client, to);
	return client_refuse(client, client_denied_host(client, (struct endpoint){ first, to.port }), err,
			     "%s is at the %s address %s, which is not on the allow-list", to.host,
			     address_range(addresses->items), first);
}

static int connect_to(const struct in6_addr *address, uint16_t port)
{
	struct sockaddr_in ipv4 = { AF_INET, htons(port), { htonl(address_to_ipv4(address)) } };
	struct sockaddr_in6 ipv6 = { .sin6_family = AF_INET6,
				     .sin6_port = htons(port),
				     .sin6_addr = *address };
	bool is_ipv4 = IN6_IS_ADDR_V4MAPPED(address);
	scoped_fd int fd = socket(is_ipv4 ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return -1;
	socket_set_timeout(fd, CONNECT_TIMEOUT_MS);
	if (connect(fd, is_ipv4 ? (struct sockaddr *)&ipv4 : (struct sockaddr *)&ipv6,
		    is_ipv4 ? sizeof(ipv4) : sizeof(ipv6)) == 0)
		return take_fd(&fd);
	if (errno == EINPROGRESS)
		errno = ETIMEDOUT;
	return -1;
}

/* The very addresses that were judged: the name is never resolved again. */
static int connect_to_any(struct client *client, struct endpoint peer, struct addresses addresses,
			  struct error *err)
{
	for_each(address, addresses) {
		if (client_record(client, "allowed", format_address(&client->arena, address), NULL, err) < 0)
			return -1;

		int fd = connect_to(address, peer.port);

		if (fd >= 0) {
			stream_open(&client->server, fd);
			return 0;
		}
		fail_errno(err, "connect to %s", format_endpoint(&client->arena, peer));
	}
	return -1;
}

void add_proxy_authorization(struct buffer *head, const struct url *proxy)
{
	scoped_arena struct arena arena = { 0 };

	if (!proxy->userinfo)
		return;
	const char *login = arena_format(&arena, "%s%s", percent_decode(&arena, proxy->userinfo),
					 strchr(proxy->userinfo, ':') ? "" : ":");

	http_add_header(head, "Proxy-Authorization", arena_format(&arena, "Basic %s", base64(&arena, login)));
}

static int ask_for_tunnel(struct client *client, const struct url *proxy, struct error *err)
{
	const char *target = format_endpoint(&client->arena, client->to);
	scoped_buffer struct buffer head = { 0 };
	scoped_http struct http_message reply;

	http_begin(&reply, HTTP_RESPONSE);
	reply.answers_head = true;
	buffer_add_text(&head, arena_format(&client->arena, "CONNECT %s HTTP/1.1\r\n", target));
	http_add_header(&head, "Host", target);
	add_proxy_authorization(&head, proxy);
	buffer_add_text(&head, "\r\n");
	if (stream_write(&client->server, head.data, head.length) < 0)
		return fail_errno(err, "ask for %s", target);
	if (http_read_head(&reply, &client->server, err) < 0)
		return -1;
	if (reply.parser.status_code / 100 != 2)
		return fail(err, "status %u for %s", reply.parser.status_code, target);
	return 0;
}

static int dial_proxy(struct client *client, const struct url *proxy, bool is_plain_http, struct error *err)
{
	struct addresses addresses = { 0 };

	client->proxy = is_plain_http ? proxy : NULL;
	if (resolve(&client->arena, proxy->at.host, &addresses, err) < 0 ||
	    connect_to_any(client, proxy->at, addresses, err) < 0 ||
	    (!is_plain_http && ask_for_tunnel(client, proxy, err) < 0))
		return fail_while(err, "the upstream proxy");
	return 0;
}

static const struct url *choose_proxy(const struct client *client, bool is_plain_http)
{
	const struct gate *gate = client->gate;
	struct in6_addr address;
	bool is_here = is_localhost(client->to.host) || (parse_address(client->to.host, &address) &&
							 same(address_range(&address), "loopback"));

	if (is_here || bypasses_proxy(gate->network.no_proxy, client->to))
		return NULL;
	return is_plain_http ? gate->http_proxy : gate->https_proxy;
}

int dial(struct client *client, bool is_plain_http, struct error *err)
{
	const struct url *proxy = choose_proxy(client, is_plain_http);
	uint64_t most = client->gate->network.max_connections;
	struct addresses addresses = { 0 };

	if (client->server.fd >= 0)
		return 0;
	if (atomic_fetch_add(&client->gate->connections, 1) >= most)
		return client_refuse(client, "limit:connections", err,
				     "the limit of %" PRIu64 " connections was reached", most);
	client->proxy = NULL;
	/* Behind a proxy, outside names often do not resolve. Those that do are still judged. */
	if ((resolve(&client->arena, client->to.host, &addresses, err) < 0 && !proxy) ||
	    keep_permitted(client, &addresses, err) < 0 ||
	    (proxy ? dial_proxy(client, proxy, is_plain_http, err)
		   : connect_to_any(client, client->to, addresses, err)) < 0)
		return -1;
	return client->secret ? stream_start_tls(&client->server, client->secret->tls, client->to.host, err)
			      : 0;
}
