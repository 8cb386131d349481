#include "base/text.h"

static const char hex_digits[] = "0123456789abcdef";

const char *after_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && same(text + length - suffix_length, suffix);
}

bool consists_of(const char *text, const char *characters)
{
	return text[strspn(text, characters)] == '\0';
}

const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

struct strings split(struct arena *arena, const char *text, const char *separators)
{
	struct strings pieces = { 0 };

	while (*(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		*list_add(arena, &pieces) = arena_copy(arena, text, length);
		text += length;
	}
	return pieces;
}

const char *join(struct arena *arena, struct strings pieces, const char *separator)
{
	scoped_buffer struct buffer text = { 0 };

	for_each(piece, pieces) {
		buffer_add_text(&text, piece > pieces.items ? separator : "");
		buffer_add_text(&text, *piece);
	}
	return arena_copy(arena, text.data, text.length);
}

struct strings strings_from(struct arena *arena, const char *const *array)
{
	struct strings list = { 0 };

	for (; array && *array; array++)
		*list_add(arena, &list) = *array;
	return list;
}

const char *const *strings_or_none(struct strings list)
{
	static const char *const none[] = { NULL };

	return list.items ? list.items : none;
}

bool strings_contain(const char *const *array, const char *text)
{
	for (; array && *array; array++)
		if (same(*array, text))
			return true;
	return false;
}

void add_once(struct arena *arena, struct strings *list, const char *text)
{
	if (text && !strings_contain(list->items, text))
		*list_add(arena, list) = text;
}

const char *env_find(struct strings env, const char *name)
{
	const char *value = NULL;

	for_each(entry, env) {
		const char *rest = after_prefix(*entry, name);

		if (rest && *rest == '=')
			value = rest + 1;
	}
	return value;
}

const char *path_join(struct arena *arena, const char *directory, const char *path)
{
	scoped_arena struct arena scratch = { 0 };
	scoped_buffer struct buffer joined = { 0 };
	const char *whole = arena_format(&scratch, "%s/%s", path[0] == '/' ? "" : directory, path);
	struct strings components = split(&scratch, whole, "/");

	for_each(component, components) {
		if (same(*component, "."))
			continue;
		buffer_add_text(&joined, "/");
		buffer_add_text(&joined, *component);
	}
	return joined.data ? arena_copy(arena, joined.data, joined.length) : "/";
}

const char *path_normalise(struct arena *arena, const char *path)
{
	struct strings parts = split(arena, path, "/");
	char *result = arena_alloc(arena, strlen(path) + 2), *end = result;

	for (const char *const *part = strings_or_none(parts); *part; part++) {
		if (same(*part, ".."))
			*(end = end > result ? strrchr(result, '/') : result) = '\0';
		else if (!same(*part, "."))
			end = stpcpy(stpcpy(end, "/"), *part);
	}
	return end > result ? result : "/";
}

bool path_is_within(const char *path, const char *top)
{
	const char *rest = after_prefix(path, top);

	return rest && (*rest == '\0' || *rest == '/' || same(top, "/"));
}

bool path_climbs(const char *path)
{
	return path_is_within(path, "..") || strstr(path, "/../") || ends_with(path, "/..");
}

const struct word *word_find(const struct word *words, const char *name)
{
	for (; words->name; words++)
		if (same(words->name, name))
			return words;
	return NULL;
}

const char *word_name(const struct word *words, uint64_t value)
{
	for (; words->name; words++)
		if (words->value == value)
			return words->name;
	return "unknown";
}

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

void hex_encode(const void *bytes, size_t count, char *hex)
{
	for (const unsigned char *byte = bytes; count-- > 0; byte++) {
		*hex++ = hex_digits[*byte >> 4];
		*hex++ = hex_digits[*byte & 15];
	}
	*hex = '\0';
}

bool hex_decode(const char *hex, void *bytes, size_t count)
{
	if (strlen(hex) != 2 * count || !consists_of(hex, hex_digits))
		return false;
	for (unsigned char *byte = bytes; *hex; hex += 2)
		*byte++ = (unsigned char)((strchr(hex_digits, hex[0]) - hex_digits) << 4 |
					  (strchr(hex_digits, hex[1]) - hex_digits));
	return true;
}
