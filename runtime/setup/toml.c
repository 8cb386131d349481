/* Debian has no TOML library for C, and one that builds a tree would lose comments and order. */
#include "setup/toml.h"

#include "base/json.h"
#include "base/path.h"

#define BLANKS " \t"
#define BARE_KEY LETTERS DIGITS "_-"
#define MAX_DEPTH 32
#define MAX_KEY_BYTES 1024

struct reader {
	struct arena *arena;
	const char *text, *at;
	struct toml *entries;
	struct error *err;
};

static int expected(const struct reader *r, const char *what)
{
	size_t line = 1;

	for (const char *c = r->text; c < r->at; c++)
		line += *c == '\n';
	return fail(r->err, "invalid TOML at line %zu: expected %s", line, what);
}

static size_t offset(const struct reader *r)
{
	return (size_t)(r->at - r->text);
}

static void skip_blanks(struct reader *r)
{
	r->at += strspn(r->at, BLANKS);
}

static bool take(struct reader *r, const char *token)
{
	const char *rest = after_prefix(r->at + strspn(r->at, BLANKS), token);

	r->at = rest ? rest : r->at;
	return rest;
}

static bool take_line_end(struct reader *r)
{
	if (take(r, "#"))
		r->at += strcspn(r->at, "\r\n");
	return take(r, "\n") || take(r, "\r\n");
}

static void skip_empty_lines(struct reader *r)
{
	while (take_line_end(r))
		continue;
	skip_blanks(r);
}

static int read_string(struct reader *r, const char **text)
{
	char quote = *r->at;
	size_t quotes = r->at[1] == quote && r->at[2] == quote ? 3 : 1;
	const char *opening = r->at, *first = opening + quotes, *c = first;

	for (; strncmp(c, opening, quotes) != 0; c += quote == '"' && *c == '\\' && c[1] ? 2 : 1)
		if (!*c || (quotes == 1 && *c == '\n'))
			return expected(r, "the end of the string");
	/* A long string may end with quotes of its own. */
	while (quotes == 3 && c[3] == quote)
		c++;
	*text = arena_copy(r->arena, first, (size_t)(c - first));
	r->at = c + quotes;
	return 0;
}

/* A string, or a run of `characters`. */
static int read_word(struct reader *r, const char *characters, const char *what, const char **text)
{
	skip_blanks(r);
	if (*r->at == '"' || *r->at == '\'')
		return read_string(r, text);
	size_t length = strspn(r->at, characters);

	while (length > 0 && r->at[length - 1] == ' ')
		length--;
	*text = arena_copy(r->arena, r->at, length);
	r->at += length;
	return length > 0 ? 0 : expected(r, what);
}

/* Adds to `key`, which is NULL at the top. */
static int read_key(struct reader *r, const char **key)
{
	const char *part;

	do {
		if (read_word(r, BARE_KEY, "a key", &part) < 0)
			return -1;
		*key = *key ? arena_format(r->arena, "%s/%s", *key, part) : part;
		if (strlen(*key) > MAX_KEY_BYTES)
			return expected(r, "a shorter key");
	} while (take(r, "."));
	return 0;
}

static int read_pair(struct reader *r, const char *table, size_t depth);
static int read_value(struct reader *r, const char *key, size_t start, size_t depth);

/* The items of an array, or the pairs of an inline table. */
static int read_members(struct reader *r, const char *key, bool is_array, size_t depth)
{
	const char *closing = is_array ? "]" : "}";

	if (depth > MAX_DEPTH)
		return expected(r, "less nesting");
	for (size_t i = 0;; i++) {
		skip_empty_lines(r);
		if (take(r, closing))
			return 0;
		if ((is_array ? read_value(r, arena_format(r->arena, "%s/%zu", key, i), offset(r), depth)
			      : read_pair(r, key, depth)) < 0)
			return -1;
		skip_empty_lines(r);
		if (!take(r, ","))
			return take(r, closing) ? 0 : expected(r, is_array ? ", or ]" : ", or }");
	}
}

static int read_value(struct reader *r, const char *key, size_t start, size_t depth)
{
	skip_blanks(r);
	struct toml_entry entry = {
		.key = key, .start = start, .value_start = offset(r), .is_nested = depth
	};
	/* The space is for a date with a time. */
	int result = take(r, "[")   ? read_members(r, key, true, depth + 1)
		     : take(r, "{") ? read_members(r, key, false, depth + 1)
				    : read_word(r, BARE_KEY "+.: ", "a value", &entry.text);

	entry.end = offset(r);
	*list_add(r->arena, r->entries) = entry;
	return result;
}

static int read_pair(struct reader *r, const char *table, size_t depth)
{
	size_t start = offset(r);
	const char *key = table;

	if (read_key(r, &key) < 0)
		return -1;
	return take(r, "=") ? read_value(r, key, start, depth) : expected(r, "=");
}

static int read_header(struct reader *r, const char **table)
{
	size_t start = offset(r);
	bool is_repeated = take(r, "[[");

	*table = NULL;
	r->at += !is_repeated;
	if (read_key(r, table) < 0)
		return -1;
	if (!take(r, is_repeated ? "]]" : "]"))
		return expected(r, "]");
	*list_add(r->arena, r->entries) = (struct toml_entry){
		.key = *table, .start = start, .end = offset(r), .is_header = !is_repeated
	};
	return 0;
}

int toml_read(struct arena *arena, const char *text, struct toml *entries, struct error *err)
{
	struct reader r = { arena, text, text, entries, err };
	const char *table = NULL;

	*entries = (struct toml){ 0 };
	take(&r, "\xef\xbb\xbf");
	for (skip_empty_lines(&r); *r.at; skip_empty_lines(&r)) {
		if ((*r.at == '[' ? read_header(&r, &table) : read_pair(&r, table, 0)) < 0)
			return -1;
		if (!take_line_end(&r) && r.at[strspn(r.at, BLANKS)])
			return expected(&r, "the end of the line");
	}
	return 0;
}

const struct toml_entry *toml_find(struct toml entries, const char *key)
{
	for_each(entry, entries)
		if (same(entry->key, key))
			return entry;
	return NULL;
}

const char *toml_text(struct toml entries, const char *key)
{
	const struct toml_entry *entry = toml_find(entries, key);

	return entry ? entry->text : NULL;
}

bool toml_has(struct toml entries, const char *key)
{
	for_each(entry, entries)
		if (path_is_within(entry->key, key))
			return true;
	return false;
}

const char *toml_header(struct arena *arena, const char *key)
{
	struct strings parts = split(arena, key, "/");
	const char *header = "[";

	for_each(part, parts)
		header = arena_format(arena, "%s%s%s", header, part == parts.items ? "" : ".",
				      consists_of(*part, BARE_KEY) ? *part : toml_quote(arena, *part));
	return arena_format(arena, "%s]", header);
}

/* JSON's escapes are TOML's too. */
const char *toml_quote(struct arena *arena, const char *text)
{
	scoped_buffer struct buffer quoted = { 0 };

	json_print(&(struct json){ .kind = JSON_STRING, .text = text, .length = strlen(text) }, JSON_ONE_LINE,
		   &quoted);
	return arena_copy(arena, quoted.data, quoted.length - 1);
}

int toml_remove(struct arena *arena, const char **text, const char *key, struct error *err)
{
	scoped_buffer struct buffer kept = { 0 };
	struct toml entries;
	size_t done = 0;

	if (toml_read(arena, *text, &entries, err) < 0)
		return -1;
	for_each(entry, entries) {
		if (entry->is_nested || !path_is_within(entry->key, key))
			continue;
		struct reader rest = { .at = *text + entry->end };
		bool is_alone = take(&rest, "\n") || take(&rest, "\r\n");
		size_t start = entry->start;

		while (is_alone && start > done && strchr(BLANKS, (*text)[start - 1]))
			start--;
		buffer_add(&kept, *text + done, start - done);
		done = (size_t)(rest.at - *text);
	}
	buffer_add_text(&kept, *text + done);
	*text = arena_copy(arena, kept.data, kept.length);
	if (toml_read(arena, *text, &entries, err) < 0)
		return -1;
	if (toml_has(entries, key))
		return fail(err, "%s is part of an inline table: take it out by hand",
			    toml_header(arena, key));
	return 0;
}
