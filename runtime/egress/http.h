/*
 * One HTTP/1 message, read with llhttp. The gate writes each head anew and frames each body itself, so the
 * far side cannot read a message differently than we did.
 */
#pragma once

#include <llhttp.h>

#include "base/schema.h"
#include "egress/stream.h"

struct http_message {
	struct arena arena;
	llhttp_t parser;
	bool answers_head; /* the reader sets this for a reply that has no body, whatever it says */

	const char *target; /* a request's, or a reply's reason phrase */
	struct pairs headers;
	bool has_head, is_whole, has_body, is_chunked, keeps_alive;
	struct buffer body; /* what has come since the reader last emptied it */

	struct buffer piece; /* of the head, as it arrives */
	size_t head_bytes;
};

/* The message must not move after this. */
void http_begin(struct http_message *message, llhttp_type_t type);
void http_free(struct http_message *message);
#define scoped_http __attribute__((cleanup(http_free)))

/* Returns how many bytes it used, which is all of them unless the message is now whole. */
ssize_t http_parse(struct http_message *message, const char *data, size_t length, struct error *err);
/* Parses what the stream has, or waits for more. */
int http_read(struct http_message *message, struct stream *from, struct error *err);
int http_read_head(struct http_message *message, struct stream *from, struct error *err);

/* Whether a client's first bytes may be the start of a request. */
bool http_resembles_request(const char *data, size_t length);
/* The values of every header with this name, joined by commas; NULL when there is none. */
const char *http_header(struct http_message *message, const char *name);

void http_add_header(struct buffer *out, const char *name, const char *value);
/* The message's own, but for those about one hop and those in the NULL-terminated `dropped`. */
void http_add_headers(struct buffer *out, const struct http_message *message, const char *const *dropped);
/* Adds a piece of a body, and the body's end if `is_last`. */
void http_add_body(struct buffer *out, struct buffer piece, bool is_chunked, bool is_last);
