/*
 * What a text must contain for any of a scanner's rules to match. Where it does not, the scanner need not
 * start.
 *
 * A condition has the form that `semgrep-core -prefilter_of_rules` prints: ["And", [...]], ["Or", [...]],
 * ["Pred", ["Idents", [WORD...]]] or ["Pred", ["Regexp", PATTERN]]. Anything else holds for every text.
 */
#pragma once

#include "tools/memo.h"

struct conditions {
	/* An array of {"languages": SET, "if": CONDITION}. NULL while they are not known. */
	struct json *rules;
	struct LIST(struct compiled) compiled;
	uint64_t deadline; /* for testing them, after which all hold */
};

void conditions_close(struct conditions *conditions);
/* `condition` may be NULL, for a rule that has none. */
void conditions_add(struct conditions *conditions, uint32_t languages, struct json *condition);
/* Adds a condition to an array, and returns the array for its parts: conditions for "And" and "Or". */
struct json *condition_add_group(struct json *list, const char *kind);
void condition_add_word(struct json *list, const char *word);
void condition_add_regex(struct json *list, const char *pattern);

/* In any doubt they do. `text` ends with a NUL. */
bool conditions_hold(struct conditions *conditions, uint32_t language, const char *text, size_t length);
/* Whether a PCRE pattern certainly matches. */
bool conditions_prove(struct conditions *conditions, const char *pattern, const char *text, size_t length);

struct conditions conditions_load(const struct memo *memo, const struct job *blank);
/* Works them out and keeps them, in a process that goes on by itself. */
void conditions_derive_aside(const struct memo *memo, const struct job *blank,
			     const struct settings *settings);
