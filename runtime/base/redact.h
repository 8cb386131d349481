/*
 * Masks secrets in a stream: given texts, in any spelling that base/spelling.h knows, and tokens of
 * well-known shapes. How the stream is cut into chunks makes no difference to the result. Only bytes that may
 * be the start of a secret are held back.
 */
#pragma once

#include "base/text.h"

#define REDACTED "[REDACTED]"

struct token_shape;

/* Start with `{ .secrets = ... }`. */
struct redactor {
	struct strings secrets;
	bool given_only; /* leaves tokens alone, for data that must otherwise stay as it is */

	struct buffer window; /* a little of what was passed on, then what is held */
	size_t next, masked_until;
	const struct token_shape *token; /* the one being masked, whose end has not come yet */
	bool is_masking, is_indexed;
	/* For a byte, which secrets have it first and second, and which prefixes have it last and before
	 * that. */
	struct redactor_index {
		uint32_t first[256], second[256], last[256], before_last[256];
	} index;
};

void redactor_free(struct redactor *redactor);
#define scoped_redactor __attribute__((cleanup(redactor_free)))

/* Both add to `out`. The second passes on what was held, at the end of the stream. */
void redactor_feed(struct redactor *redactor, const void *data, size_t length, struct buffer *out);
void redactor_finish(struct redactor *redactor, struct buffer *out);

/* For one whole text, which may be NULL. */
const char *redact(struct arena *arena, struct strings secrets, const char *text);
