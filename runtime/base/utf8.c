#include "base/utf8.h"

#include <stdio.h>

#include "base/hex.h"

/* The length of the well-formed character at `text`, or 0 (Unicode, table 3-7). */
static size_t character_length(const char *text, size_t available)
{
	const unsigned char *bytes = (const unsigned char *)text;
	unsigned char first = bytes[0];

	if (first < 0x80)
		return 1;
	size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
	unsigned char low = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
	unsigned char high = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;

	if (first < 0xc2 || first > 0xf4 || length > available || bytes[1] < low || bytes[1] > high)
		return 0;
	for (size_t i = 2; i < length; i++)
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
	return length;
}

static size_t well_formed_length(const char *text, size_t length)
{
	size_t at = 0, step;

	while (at < length && (step = character_length(text + at, length - at)) > 0)
		at += step;
	return at;
}

bool is_utf8(const char *text)
{
	return well_formed_length(text, strlen(text)) == strlen(text);
}

void add_as_utf8(struct buffer *out, const char *text, size_t length)
{
	for (;;) {
		size_t good = well_formed_length(text, length);

		buffer_add(out, text, good);
		if (good == length)
			return;
		buffer_add_text(out, "\xef\xbf\xbd");
		text += good + 1;
		length -= good + 1;
	}
}

/* Honest words and emoji have a joiner or a selector, or both, in a row. A region's flag has tags. */
#define MAX_JOINERS 2
#define MAX_TAGS 7
#define BLACK_FLAG 0x1f3f4

enum visibility {
	VISIBLE,
	HIDDEN,
	JOINER,
	TAG
};

/* Controls, line separators and Unicode's Default_Ignorable_Code_Point. The first row that fits counts. */
static const struct {
	uint32_t first, last;
	enum visibility visibility;
} invisibles[] = {
	{ 0x7f, 0x9f, HIDDEN },	    { 0xad, 0xad, HIDDEN },	  { 0x34f, 0x34f, JOINER },
	{ 0x61c, 0x61c, HIDDEN },   { 0x115f, 0x1160, HIDDEN },	  { 0x17b4, 0x17b5, HIDDEN },
	{ 0x180b, 0x180f, JOINER }, { 0x200c, 0x200d, JOINER },	  { 0x200b, 0x200f, HIDDEN },
	{ 0x2028, 0x202e, HIDDEN }, { 0x2060, 0x206f, HIDDEN },	  { 0x3164, 0x3164, HIDDEN },
	{ 0xfe00, 0xfe0f, JOINER }, { 0xfeff, 0xfeff, HIDDEN },	  { 0xffa0, 0xffa0, HIDDEN },
	{ 0xfff0, 0xfffb, HIDDEN }, { 0x1bca0, 0x1bca3, HIDDEN }, { 0x1d173, 0x1d17a, HIDDEN },
	{ 0xe0020, 0xe007f, TAG },  { 0xe0100, 0xe01ef, JOINER }, { 0xe0000, 0xe0fff, HIDDEN },
};

struct character {
	uint32_t code; /* 0 at the end, and for a byte that is not UTF-8 */
	size_t length;
	enum visibility visibility;
};

static struct character character_at(const char *text, const char *end)
{
	size_t length = text < end ? character_length(text, (size_t)(end - text)) : 0;

	if (length == 0)
		return (struct character){ .length = 1 };
	uint32_t code = (unsigned char)text[0] & (length == 1 ? 0x7fU : 0x7fU >> length);

	for (size_t i = 1; i < length; i++)
		code = code << 6 | ((unsigned char)text[i] & 0x3fU);
	for_each_row(row, invisibles) {
		if (code < invisibles[0].first)
			break;
		if (code >= row->first && code <= row->last)
			return (struct character){ code, length, row->visibility };
	}
	return (struct character){ code, length, VISIBLE };
}

static bool can_be_joined(struct character c)
{
	return c.code >= 0x80 && c.visibility == VISIBLE;
}

/* `c` is the invisible character number `run` after the visible one `base`. */
static bool is_honest(struct character c, size_t run, struct character base, struct character next)
{
	if (c.visibility == TAG)
		return base.code == BLACK_FLAG && run <= MAX_TAGS;
	return c.visibility == JOINER && run <= MAX_JOINERS && (can_be_joined(base) || can_be_joined(next));
}

static void add_escape(struct buffer *out, uint32_t code)
{
	char escape[32];

	if (code <= 0xffff)
		snprintf(escape, sizeof(escape), "\\u%04x", code);
	else
		snprintf(escape, sizeof(escape), "\\u%04x\\u%04x", 0xd800 + ((code - 0x10000) >> 10),
			 0xdc00 + (code & 0x3ff));
	buffer_add_text(out, escape);
}

void add_visibly(struct buffer *out, const char *text, size_t length)
{
	struct character base = { 0 };
	size_t run = 0;

	for (const char *end = text + length; text < end;) {
		struct character c = character_at(text, end);

		run = c.visibility == VISIBLE ? 0 : run + 1;
		base = c.visibility == VISIBLE ? c : base;
		if (c.visibility == VISIBLE || is_honest(c, run, base, character_at(text + c.length, end)))
			buffer_add(out, text, c.length);
		else
			add_escape(out, c.code);
		text += c.length;
	}
}

const char *printable(struct arena *arena, const char *text)
{
	scoped_buffer struct buffer line = { 0 }, out = { 0 };

	buffer_add_text(&line, "");
	for (const char *end = text + strlen(text); text < end;) {
		struct character c = character_at(text, end);
		char escape[] = "\\x00";

		if (c.code < 0x20 || c.code == 0x7f) {
			hex_encode(text, 1, escape + 2);
			buffer_add_text(&line, c.code == '\n' ? "\\n" : escape);
		} else {
			buffer_add(&line, text, c.length);
		}
		text += c.length;
	}
	add_visibly(&out, line.data, line.length);
	return arena_copy(arena, out.data, out.length);
}
