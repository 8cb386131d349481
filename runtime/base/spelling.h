/*
 * Recognises a text in the spellings that programs print it in: as it is, quoted as by Python, JSON, Node or
 * a shell, or percent-encoded. Only what is not a letter or a digit is ever spelled another way.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct spelled {
	size_t length;	 /* of the longest spelling that is there whole, or 0 */
	bool needs_more; /* the text ends inside what may be one */
};

/* Looks only at the start of `text`. */
struct spelled find_spelling(const char *wanted, const char *text, size_t length);
