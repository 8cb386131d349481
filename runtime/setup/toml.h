/* Finds where things are in a TOML text, so that an edit can leave every other byte alone. */
#pragma once

#include "base/text.h"

struct toml_entry {
	const char *key;  /* in full, with "/" between its parts; an array's items are numbered from 0 */
	const char *text; /* a scalar as written, less its quotes; otherwise NULL */
	size_t start, value_start, end;
	bool is_header; /* of a [table], which later headers can add to */
	bool is_nested; /* inside an array or an inline table */
};

struct toml LIST(struct toml_entry);

/* Checks the structure, and leaves the spelling of numbers, dates and escapes to the text's real reader. */
int toml_read(struct arena *arena, const char *text, struct toml *entries, struct error *err);
const struct toml_entry *toml_find(struct toml entries, const char *key);
const char *toml_text(struct toml entries, const char *key);
/* Whether there is anything at `key` or below it. */
bool toml_has(struct toml entries, const char *key);

/* `key` as a [header] spells it. */
const char *toml_header(struct arena *arena, const char *key);
const char *toml_quote(struct arena *arena, const char *text);
/* Takes out all that is at `key` or below it. Comments stay. */
int toml_remove(struct arena *arena, const char **text, const char *key, struct error *err);
