#include "egress/exchange.h"

#include "base/clock.h"
#include "base/redact.h"
#include "egress/dial.h"
#include "egress/tunnel.h"
#include "network/protocol.h"

/* After any other upgrade, such as to HTTP/2, the client could name hosts that we would not see. */
static bool wants_websocket(const struct client *client, struct http_message *request)
{
	const char *protocol = http_header(request, "Upgrade");

	return !client->secret && protocol && strcasecmp(protocol, "websocket") == 0;
}

static void add_upgrade(struct buffer *head)
{
	http_add_header(head, "Connection", "Upgrade");
	http_add_header(head, "Upgrade", "websocket");
}

static void add_secret_headers(struct buffer *head, const struct credential *credential, struct exchange *x)
{
	/* A secret could not be found in a reply that was compressed, or cut into ranges. */
	const char *dropped[] = {
		"Host",	    "Expect",	     "Accept-Encoding",	 "Range",
		"If-Range", "Authorization", credential->header, NULL,
	};

	http_add_header(head, "Host", credential->upstream.authority);
	http_add_headers(head, x->request, dropped);
	http_add_header(head, "Accept-Encoding", "identity");
	http_add_header(head, credential->header,
			arena_format(&x->request->arena, "%s%s", credential->prefix, x->telltales.items[0]));
}

static void add_request_head(struct buffer *head, const struct client *client, struct exchange *x)
{
	struct http_message *request = x->request;
	struct arena *arena = &request->arena;
	const char *origin =
		client->proxy ? arena_format(arena, "http://%s", format_endpoint(arena, client->to)) : "";

	buffer_add_text(head, arena_format(arena, "%s %s%s HTTP/1.1\r\n",
					   llhttp_method_name(request->parser.method), origin, x->path));
	if (client->secret) {
		add_secret_headers(head, client->secret->credential, x);
	} else {
		http_add_header(head, "Host", x->host);
		http_add_headers(head, request, (const char *[]){ "Host", "Expect", NULL });
	}
	if (client->proxy)
		add_proxy_authorization(head, client->proxy);
	if (wants_websocket(client, request))
		add_upgrade(head);
	if (request->is_chunked)
		http_add_header(head, "Transfer-Encoding", "chunked");
	buffer_add_text(head, "\r\n");
}

static int send_request(struct client *client, struct exchange *x, struct error *err)
{
	const char *go_on = "HTTP/1.1 100 Continue\r\n\r\n";
	struct http_message *request = x->request;
	scoped_buffer struct buffer out = { 0 };

	add_request_head(&out, client, x);
	if (!request->is_whole && http_header(request, "Expect"))
		stream_write(&client->own, go_on, strlen(go_on));
	for (;;) {
		http_add_body(&out, request->body, request->is_chunked, request->is_whole);
		if (client_spend(client, out.length, err) < 0)
			return -1;
		/* A server that takes no more may have replied why. */
		if (stream_write(&client->server, out.data, out.length) < 0 || request->is_whole)
			return 0;
		out.length = request->body.length = 0;
		if (http_read(request, &client->own, err) < 0)
			return fail_while(err, "the request to %s", client->to.host);
	}
}

static int read_reply_head(struct client *client, const struct exchange *x, struct http_message *reply,
			   struct error *err)
{
	for (;;) {
		reply->answers_head = x->request->parser.method == HTTP_HEAD;
		if (http_read_head(reply, &client->server, err) < 0)
			return fail_while(err, "the reply of %s", client->to.host);
		if (reply->parser.status_code == HTTP_STATUS_SWITCHING_PROTOCOLS)
			return wants_websocket(client, x->request)
				       ? 0
				       : fail(err, "the reply of %s: an upgrade that was not asked for",
					      client->to.host);
		if (reply->parser.status_code / 100 != 1)
			return 0;
		http_free(reply);
		http_begin(reply, HTTP_RESPONSE);
	}
}

/* A redirect is never followed here. One that stays with the upstream leads the client back to us. */
static void localise_redirect(const struct client *client, const struct exchange *x,
			      struct http_message *reply)
{
	struct url url;

	for_each(header, reply->headers)
		if (strcasecmp(header->key, "Location") == 0 &&
		    parse_url(&reply->arena, header->value, &url) && url.is_https &&
		    same(url.at.host, client->to.host) && url.at.port == client->to.port)
			header->value = arena_format(&reply->arena, "http://%s%s", x->host, url.path);
}

static void add_reply_head(struct buffer *head, const struct client *client, const struct exchange *x,
			   struct http_message *reply, bool is_chunked)
{
	/* Masking changes the length, and a session's cookie is as good as the secret. */
	const char *dropped[] = { "Set-Cookie", reply->has_body ? "Content-Length" : NULL, NULL };

	buffer_add_text(head, arena_format(&reply->arena, "HTTP/1.1 %03u %s\r\n", reply->parser.status_code,
					   reply->target));
	if (client->secret)
		localise_redirect(client, x, reply);
	http_add_headers(head, reply, client->secret ? dropped : (const char *[]){ NULL });
	if (is_chunked)
		http_add_header(head, "Transfer-Encoding", "chunked");
	if (reply->parser.status_code == HTTP_STATUS_SWITCHING_PROTOCOLS)
		add_upgrade(head);
	else if (x->is_last)
		http_add_header(head, "Connection", "close");
	buffer_add_text(head, "\r\n");
}

/* Masks in place. What may be the start of a secret waits for the next piece. */
static void mask(struct redactor *redactor, struct buffer *piece, bool is_last)
{
	struct buffer masked = { 0 };

	if (redactor->secrets.count == 0)
		return;
	redactor_feed(redactor, piece->data ? piece->data : "", piece->length, &masked);
	if (is_last)
		redactor_finish(redactor, &masked);
	buffer_free(piece);
	*piece = masked;
}

static int pass_reply(struct client *client, struct exchange *x, struct http_message *reply,
		      struct error *err)
{
	bool is_sized = !reply->has_body || (!client->secret && http_header(reply, "Content-Length"));
	bool is_chunked = !is_sized && x->request->parser.http_minor > 0;
	scoped_redactor struct redactor redactor = { .secrets = x->telltales, .given_only = true };
	scoped_buffer struct buffer out = { 0 };

	add_reply_head(&out, client, x, reply, is_chunked);
	mask(&redactor, &out, true);
	client->language = SPEAKS_NOTHING;
	for (;;) {
		mask(&redactor, &reply->body, reply->is_whole);
		http_add_body(&out, reply->body, is_chunked, reply->is_whole);
		if (stream_write(&client->own, out.data, out.length) < 0) {
			x->is_last = true;
			return 0;
		}
		if (reply->is_whole)
			return 0;
		out.length = reply->body.length = 0;
		if (http_read(reply, &client->server, err) < 0)
			return fail_while(err, "the reply of %s", client->to.host);
	}
}

static int check_request(struct client *client, const struct exchange *x, struct error *err)
{
	const struct credential *credential = client->secret ? client->secret->credential : NULL;

	if (x->request->parser.method == HTTP_TRACE)
		return client_refuse(client, NULL, err,
				     "TRACE is not passed on, as it would show what the gate adds");
	if (credential && !credential_covers(credential, x->path))
		return client_refuse(client, arena_format(&client->arena, "credential:%s", credential->name),
				     err, "the credential %s is only for paths below %s/", credential->name,
				     credential->upstream.path);
	return 0;
}

static int check_reply(const struct client *client, struct http_message *reply, struct error *err)
{
	const char *coding = http_header(reply, "Content-Encoding");

	if (client->secret && reply->has_body && !is_empty(coding) && strcasecmp(coding, "identity") != 0)
		return fail(err, "the reply of %s is compressed, so it cannot be checked for the secret",
			    client->to.host);
	return 0;
}

int exchange_run(struct client *client, struct exchange *x, struct error *err)
{
	struct http_message *request = x->request;
	scoped_http struct http_message reply;

	http_begin(&reply, HTTP_RESPONSE);
	/* Between replies, a server has nothing to say but that it has closed. */
	if (client->server.fd >= 0 &&
	    (stream_unused(&client->server) > 0 || wait_readable(client->server.fd, now_ms())))
		stream_close(&client->server);
	// clang-format off
	if (check_request(client, x, err) < 0 ||
	    dial(client, !client->secret && !wants_websocket(client, request), err) < 0 ||
	    (client->secret && secret_get(client->secret, &request->arena, &x->telltales, err) < 0) ||
	    send_request(client, x, err) < 0 ||
	    read_reply_head(client, x, &reply, err) < 0 ||
	    check_reply(client, &reply, err) < 0)
		return -1;
	// clang-format on
	bool switches = reply.parser.status_code == HTTP_STATUS_SWITCHING_PROTOCOLS;

	x->is_last =
		switches || !request->is_whole || !request->keeps_alive || request->parser.http_minor == 0;
	if (pass_reply(client, x, &reply, err) < 0)
		return -1;
	if (switches)
		return tunnel(client, err);
	if (!reply.keeps_alive)
		stream_close(&client->server);
	return 0;
}
