#include "egress/forward.h"

#include "egress/exchange.h"

static int refuse_as_invalid(struct client *client, const char *problem, struct error *err)
{
	return client_refuse(client, NULL, err, "the request is refused: %s", problem);
}

static int check_host(struct client *client, struct arena *arena, const char *authority, struct error *err)
{
	struct endpoint named;

	if (!parse_endpoint(arena, authority, &named))
		return refuse_as_invalid(client, "its Host is not one host", err);
	return client_check_name(client, "HTTP Host", named.host, err);
}

/* A request can name its host twice: in a whole URL, and in a header. */
static int route(struct client *client, struct exchange *x, bool is_for_proxy, struct error *err)
{
	struct arena *arena = &x->request->arena;
	struct url url = { .path = x->request->target };
	bool is_whole_url = url.path[0] != '/' && !same(url.path, "*");

	if (is_whole_url ? !parse_url(arena, url.path, &url) || url.is_https : is_for_proxy)
		return refuse_as_invalid(client, "a proxy takes an http:// URL, or CONNECT", err);
	if (is_for_proxy && client_aim(client, url.at, err) < 0)
		return -1;
	if (!(x->host = http_header(x->request, "Host")))
		x->host = url.authority ? url.authority : format_endpoint(arena, client->to);
	x->path = is_whole_url && url.path[0] != '/' ? arena_format(arena, "/%s", url.path) : url.path;
	if (is_whole_url && check_host(client, arena, url.authority, err) < 0)
		return -1;
	return check_host(client, arena, x->host, err);
}

static int aim_tunnel(struct client *client, struct http_message *request, bool *wants_tunnel,
		      struct error *err)
{
	struct endpoint asked;

	if (!wants_tunnel || !parse_endpoint(&request->arena, request->target, &asked) || !asked.port)
		return refuse_as_invalid(client, "CONNECT is for the proxy, and takes HOST:PORT", err);
	*wants_tunnel = true;
	return client_aim(client, asked, err);
}

int forward_requests(struct client *client, bool *wants_tunnel, struct error *err)
{
	for (;;) {
		scoped_http struct http_message request;
		struct exchange exchange = { &request };

		http_begin(&request, HTTP_REQUEST);
		client->language = SPEAKS_HTTP;
		if (http_read_head(&request, &client->own, err) < 0)
			return err->errnum == ECONNRESET ? 0 : refuse_as_invalid(client, err->text, err);
		if (request.parser.http_major != 1)
			return refuse_as_invalid(client, "without TLS, only HTTP/1 is passed on", err);
		if (request.parser.method == HTTP_CONNECT)
			return aim_tunnel(client, &request, wants_tunnel, err);
		if (route(client, &exchange, wants_tunnel, err) < 0 ||
		    exchange_run(client, &exchange, err) < 0)
			return -1;
		if (exchange.is_last)
			return 0;
	}
}
