#include "egress/http.h"

#include <stdio.h>

#define MAX_HEAD_BYTES (64 * KIB)
#define MAX_HEADERS 256
#define SKIP_BODY 1

static const char *const hop_headers[] = {
	"Connection",
	"Keep-Alive",
	"Proxy-Authenticate",
	"Proxy-Authorization",
	"Proxy-Connection",
	"TE",
	"Trailer",
	"Transfer-Encoding",
	"Upgrade",
	NULL,
};

/* Trailers come through here too, and are dropped. */
static int on_piece(llhttp_t *parser, const char *data, size_t length)
{
	struct http_message *message = parser->data;

	if (!message->has_head)
		buffer_add(&message->piece, data, length);
	return 0;
}

static const char *take_piece(struct http_message *message)
{
	struct buffer *piece = &message->piece;

	while (piece->length > 0 && strchr(" \t", piece->data[piece->length - 1]))
		piece->length--;

	const char *text = arena_copy(&message->arena, piece->data ? piece->data : "", piece->length);

	piece->length = 0;
	return text;
}

static int on_target(llhttp_t *parser)
{
	struct http_message *message = parser->data;

	message->target = take_piece(message);
	return 0;
}

static int on_name(llhttp_t *parser)
{
	struct http_message *message = parser->data;

	if (!message->has_head)
		*list_add(&message->arena, &message->headers) = (struct pair){ take_piece(message), "" };
	return message->headers.count > MAX_HEADERS ? -1 : 0;
}

static int on_value(llhttp_t *parser)
{
	struct http_message *message = parser->data;

	if (!message->has_head && message->headers.count > 0)
		message->headers.items[message->headers.count - 1].value = take_piece(message);
	return 0;
}

/* Releases of llhttp differ in what they let through, and these would mean something else once written. */
static bool is_unambiguous(struct http_message *message)
{
	const char *coding = http_header(message, "Transfer-Encoding");

	for_each(header, message->headers)
		if (is_empty(header->key) || strpbrk(header->key, " \t") || strpbrk(header->value, "\r\n"))
			return false;
	return !strpbrk(message->target, "\r\n") &&
	       (!coding || (strcasecmp(coding, "chunked") == 0 && !http_header(message, "Content-Length")));
}

static int on_head(llhttp_t *parser)
{
	struct http_message *message = parser->data;
	int status = parser->status_code;

	if (!is_unambiguous(message))
		return -1;
	message->has_head = true;
	message->has_body = !message->answers_head && status / 100 != 1 && status != HTTP_STATUS_NO_CONTENT &&
			    status != HTTP_STATUS_NOT_MODIFIED;
	message->is_chunked = parser->flags & F_CHUNKED;
	message->keeps_alive = llhttp_should_keep_alive(parser);
	return message->has_body ? 0 : SKIP_BODY;
}

static int on_body(llhttp_t *parser, const char *data, size_t length)
{
	buffer_add(&((struct http_message *)parser->data)->body, data, length);
	return 0;
}

static int on_end(llhttp_t *parser)
{
	((struct http_message *)parser->data)->is_whole = true;
	return HPE_PAUSED;
}

static const llhttp_settings_t callbacks = {
	.on_url = on_piece,
	.on_url_complete = on_target,
	.on_status = on_piece,
	.on_status_complete = on_target,
	.on_header_field = on_piece,
	.on_header_field_complete = on_name,
	.on_header_value = on_piece,
	.on_header_value_complete = on_value,
	.on_headers_complete = on_head,
	.on_body = on_body,
	.on_message_complete = on_end,
};

void http_begin(struct http_message *message, llhttp_type_t type)
{
	*message = (struct http_message){ .target = "" };
	llhttp_init(&message->parser, type, &callbacks);
	message->parser.data = message;
}

void http_free(struct http_message *message)
{
	arena_free(&message->arena);
	buffer_free(&message->body);
	buffer_free(&message->piece);
}

ssize_t http_parse(struct http_message *message, const char *data, size_t length, struct error *err)
{
	llhttp_errno_t problem = llhttp_execute(&message->parser, data, length);

	if (message->is_whole)
		return llhttp_get_error_pos(&message->parser) - data;
	if (message->headers.count > MAX_HEADERS ||
	    (!message->has_head && (message->head_bytes += length) > MAX_HEAD_BYTES))
		return fail(err, "its headers are too long");
	if (problem != HPE_OK)
		return fail(err, "not valid HTTP/1: %s",
			    problem == HPE_CB_HEADERS_COMPLETE ? "Ambiguous headers"
							       : llhttp_get_error_reason(&message->parser));
	return (ssize_t)length;
}

int http_read(struct http_message *message, struct stream *from, struct error *err)
{
	ssize_t count = stream_unused(from) > 0 ? 1 : stream_fill(from);

	if (count == 0)
		llhttp_finish(&message->parser);
	if (count <= 0)
		return message->is_whole ? 0 : failed(error_set(err, ERROR_RUNTIME, ECONNRESET, "cut short"));
	if ((count = http_parse(message, from->data + from->start, stream_unused(from), err)) < 0)
		return -1;
	from->start += (size_t)count;
	return 0;
}

int http_read_head(struct http_message *message, struct stream *from, struct error *err)
{
	while (!message->has_head)
		if (http_read(message, from, err) < 0)
			return -1;
	return 0;
}

bool http_resembles_request(const char *data, size_t length)
{
	const char *line_end = memchr(data, '\n', length);
	size_t line = line_end ? (size_t)(line_end - data) + 1 : length;
	scoped_http struct http_message request;
	struct error ignored;

	http_begin(&request, HTTP_REQUEST);
	return memmem(data, line, "HTTP/", 5) || http_parse(&request, data, line, &ignored) >= 0;
}

const char *http_header(struct http_message *message, const char *name)
{
	scoped_buffer struct buffer joined = { 0 };

	for_each(header, message->headers) {
		if (strcasecmp(header->key, name) == 0) {
			buffer_add_text(&joined, joined.data ? "," : "");
			buffer_add_text(&joined, header->value);
		}
	}
	return joined.data ? arena_copy(&message->arena, joined.data, joined.length) : NULL;
}

void http_add_header(struct buffer *out, const char *name, const char *value)
{
	scoped_mem char *line = xformat("%s: %s\r\n", name, value);

	buffer_add_text(out, line);
}

static bool is_among(const char *name, const char *const *names)
{
	while (*names && strcasecmp(*names, name) != 0)
		names++;
	return *names;
}

void http_add_headers(struct buffer *out, const struct http_message *message, const char *const *dropped)
{
	for_each(header, message->headers)
		if (!is_among(header->key, hop_headers) && !is_among(header->key, dropped))
			http_add_header(out, header->key, header->value);
}

void http_add_body(struct buffer *out, struct buffer piece, bool is_chunked, bool is_last)
{
	char size[24];

	if (piece.length > 0) {
		snprintf(size, sizeof(size), "%zx\r\n", piece.length);
		buffer_add_text(out, is_chunked ? size : "");
		buffer_add(out, piece.data, piece.length);
		buffer_add_text(out, is_chunked ? "\r\n" : "");
	}
	if (is_chunked && is_last)
		buffer_add_text(out, "0\r\n\r\n");
}
