#include "base/text.h"

#include <ctype.h>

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

const char *text_before(struct arena *arena, const char *text, const char *ends)
{
	return arena_copy(arena, text, strcspn(text, ends));
}

const char *lower_case(struct arena *arena, const char *text)
{
	char *lower = arena_copy(arena, text, strlen(text));

	for (char *letter = lower; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return lower;
}

int skip_byte_order_mark(const char **text, size_t *length, struct error *err)
{
	if (*length >= 2 && (memcmp(*text, "\xff\xfe", 2) == 0 || memcmp(*text, "\xfe\xff", 2) == 0))
		return fail(err, "the text is UTF-16: save it as UTF-8");
	if (*length >= 3 && memcmp(*text, "\xef\xbb\xbf", 3) == 0) {
		*text += 3;
		*length -= 3;
	}
	return 0;
}

const char *trim(struct arena *arena, const char *text)
{
	const char *end = strchr(text, '\0');

	while (isspace((unsigned char)*text))
		text++;
	while (end > text && isspace((unsigned char)end[-1]))
		end--;
	return arena_copy(arena, text, (size_t)(end - text));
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
