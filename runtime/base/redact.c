#include "base/redact.h"

#include <ctype.h>

#include "base/spelling.h"

/* More than the longest prefix. */
#define CONTEXT_BYTES 40

#define BASE62 LETTERS DIGITS
#define URL_SAFE BASE62 "_-"
#define KEY_ID "ABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS
/* With the backslash of a line break in JSON. */
#define PEM_BODY BASE62 "+/=\r\n\\"

/* A prefix is no secret, so it passes at once, and tells the reader what was masked. */
static const struct token_shape {
	const char *prefix, *alphabet;
	size_t least;	  /* bytes after the prefix */
	bool starts_word; /* for a prefix that ordinary text or Base64 can hold */
} shapes[] = {
	{ "AKIA", KEY_ID, 16, true },
	{ "ASIA", KEY_ID, 16, true },
	{ "AIza", URL_SAFE, 35, true },
	{ "ya29.", URL_SAFE ".", 40, true },
	{ "sk-", URL_SAFE, 20, true },
	{ "hf_", BASE62, 30, true },
	{ "npm_", BASE62, 36 },
	{ "pypi-", URL_SAFE, 50 },
	{ "ghp_", BASE62, 30 },
	{ "gho_", BASE62, 30 },
	{ "ghu_", BASE62, 30 },
	{ "ghs_", BASE62, 30 },
	{ "ghr_", BASE62, 30 },
	{ "github_pat_", BASE62 "_", 30 },
	{ "glpat-", URL_SAFE, 20 },
	{ "xoxb-", URL_SAFE, 20 },
	{ "xoxp-", URL_SAFE, 20 },
	{ "xoxa-", URL_SAFE, 20 },
	{ "xapp-", URL_SAFE, 20 },
	{ "sk_live_", BASE62, 20 },
	{ "rk_live_", BASE62, 20 },
	{ "hvs.", URL_SAFE, 24, true },
	/* The payload and signature of a JSON Web Token. */
	{ ".eyJ", URL_SAFE ".", 30 },
	{ "BEGIN PRIVATE KEY-----", PEM_BODY, 32 },
	{ "BEGIN RSA PRIVATE KEY-----", PEM_BODY, 32 },
	{ "BEGIN EC PRIVATE KEY-----", PEM_BODY, 32 },
	{ "BEGIN OPENSSH PRIVATE KEY-----", PEM_BODY, 32 },
};

_Static_assert(ARRAY_SIZE(shapes) <= 32, "the index has one bit for each shape");

enum match {
	NO_MATCH,
	MATCH,
	NEEDS_MORE
};

void redactor_free(struct redactor *r)
{
	buffer_free(&r->window);
}

static uint32_t bit_for(ptrdiff_t position)
{
	return UINT32_C(1) << position % 32;
}

static bool may_start_with(const char *secret, const unsigned char *bytes, size_t length)
{
	struct spelled found = find_spelling(secret, (const char *)bytes, length);

	return found.length > 0 || found.needs_more;
}

static void index_secret(struct redactor_index *index, const char *secret, uint32_t bit)
{
	const unsigned char *own = (const unsigned char *)secret;

	/* Most secrets start in a way that has only one spelling. */
	if (isalnum(own[0]) && isalnum(own[1])) {
		index->first[own[0]] |= bit;
		index->second[own[1]] |= bit;
		return;
	}
	for (unsigned char start[2] = { 1, 0 }; start[0] != 0; start[0]++) {
		if (!may_start_with(secret, start, 1))
			continue;
		index->first[start[0]] |= bit;
		do
			index->second[start[1]] |= may_start_with(secret, start, 2) ? bit : 0;
		while (++start[1] != 0);
	}
}

static void make_index(struct redactor *r)
{
	for_each(secret, r->secrets)
		if (**secret)
			index_secret(&r->index, *secret, bit_for(secret - r->secrets.items));
	for (const struct token_shape *shape = shapes; !r->given_only && shape < shapes + ARRAY_SIZE(shapes);
	     shape++) {
		const unsigned char *end = (const unsigned char *)strchr(shape->prefix, '\0');

		r->index.last[end[-1]] |= bit_for(shape - shapes);
		r->index.before_last[end[-2]] |= bit_for(shape - shapes);
	}
	/* So that looking back never needs a bounds check. */
	buffer_add(&r->window, (char[CONTEXT_BYTES]){ 0 }, CONTEXT_BYTES);
	r->next = CONTEXT_BYTES;
	r->is_indexed = true;
}

static bool is_in(const char *alphabet, char byte)
{
	return byte && strchr(alphabet, byte);
}

static enum match match_token(const struct token_shape *shape, const char *body, size_t available)
{
	size_t prefix_length = strlen(shape->prefix);
	const char *prefix = body - prefix_length;
	bool looks_random = false;

	if (memcmp(prefix, shape->prefix, prefix_length) != 0 ||
	    (shape->starts_word && isalnum((unsigned char)prefix[-1]) && prefix[-2] != '\\'))
		return NO_MATCH;
	for (size_t i = 0; i < shape->least; i++) {
		if (i == available)
			return NEEDS_MORE;
		if (!is_in(shape->alphabet, body[i]))
			return NO_MATCH;
		looks_random |= isupper((unsigned char)body[i]) || isdigit((unsigned char)body[i]);
	}
	/* Not a name such as sk-learn-tutorial-for-beginners. */
	return looks_random || !strchr(shape->alphabet, '-') || !memchr(body, '-', shape->least) ? MATCH
												 : NO_MATCH;
}

/* Notes the secrets that start at `r->next`. Returns false if only more of the stream can tell. */
static bool note_matches(struct redactor *r, bool is_end)
{
	const char *here = r->window.data + r->next;
	size_t available = r->window.length - r->next;

	uint32_t possible = r->index.first[(unsigned char)*here];

	for_each(secret, r->secrets) {
		if (!(possible & bit_for(secret - r->secrets.items)))
			continue;
		struct spelled found = find_spelling(*secret, here, available);

		if (found.needs_more && !is_end)
			return false;
		if (r->next + found.length > r->masked_until)
			r->masked_until = r->next + found.length;
	}
	if (r->token && !is_in(r->token->alphabet, *here))
		r->token = NULL;
	uint32_t candidates =
		r->index.last[(unsigned char)here[-1]] & r->index.before_last[(unsigned char)here[-2]];

	for (; candidates && !r->token; candidates &= candidates - 1) {
		const struct token_shape *shape = &shapes[__builtin_ctz(candidates)];
		enum match match = match_token(shape, here, available);

		if (match == NEEDS_MORE && !is_end)
			return false;
		if (match == MATCH)
			r->token = shape;
	}
	return true;
}

/* How many bytes from `r->next` on plainly start no secret. The last byte has no follower to judge by. */
static size_t count_plain(const struct redactor *r)
{
	const struct redactor_index *index = &r->index;
	const unsigned char *start = (const unsigned char *)r->window.data + r->next, *byte = start,
			    *last = (const unsigned char *)r->window.data + r->window.length - 1;

	while (byte < last && !((index->first[byte[0]] & index->second[byte[1]]) |
				(index->last[byte[-1]] & index->before_last[byte[-2]])))
		byte++;
	return (size_t)(byte - start);
}

static void pass_on(struct redactor *r, bool is_end, struct buffer *out)
{
	while (r->next < r->window.length) {
		size_t plain = r->is_masking ? 0 : count_plain(r);

		buffer_add(out, r->window.data + r->next, plain);
		r->next += plain;
		if (!note_matches(r, is_end))
			break;
		bool is_secret = r->token || r->next < r->masked_until;

		if (!is_secret)
			buffer_add(out, r->window.data + r->next, 1);
		else if (!r->is_masking)
			buffer_add_text(out, REDACTED);
		r->is_masking = is_secret;
		r->next++;
	}
	size_t done = r->next - CONTEXT_BYTES;

	memmove(r->window.data, r->window.data + done, r->window.length - done);
	r->window.length -= done;
	r->masked_until = r->masked_until > done ? r->masked_until - done : 0;
	r->next = CONTEXT_BYTES;
}

void redactor_feed(struct redactor *r, const void *data, size_t length, struct buffer *out)
{
	if (!r->is_indexed)
		make_index(r);
	buffer_add(&r->window, data, length);
	pass_on(r, false, out);
}

void redactor_finish(struct redactor *r, struct buffer *out)
{
	if (r->is_indexed)
		pass_on(r, true, out);
}

const char *redact(struct arena *arena, struct strings secrets, const char *text)
{
	scoped_redactor struct redactor redactor = { .secrets = secrets };
	scoped_buffer struct buffer out = { 0 };

	if (is_empty(text))
		return text;
	redactor_feed(&redactor, text, strlen(text), &out);
	redactor_finish(&redactor, &out);
	return arena_copy(arena, out.data, out.length);
}
