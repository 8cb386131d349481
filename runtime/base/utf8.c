#include "base/utf8.h"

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

const char *printable(struct arena *arena, const char *text)
{
	scoped_buffer struct buffer out = { 0 };

	for (const char *end = text + strlen(text); text < end;) {
		size_t length = character_length(text, (size_t)(end - text));
		unsigned char first = (unsigned char)text[0];
		bool is_c1_control = length == 2 && first == 0xc2 && (unsigned char)text[1] < 0xa0;

		if (length == 0 || first < 0x20 || first == 0x7f || is_c1_control) {
			char escape[] = "\\x00";

			hex_encode(text++, 1, escape + 2);
			buffer_add_text(&out, first == '\n' ? "\\n" : escape);
		} else {
			buffer_add(&out, text, length);
			text += length;
		}
	}
	return arena_copy(arena, out.data, out.length);
}
