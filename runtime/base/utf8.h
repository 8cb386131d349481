/* Making foreign text safe to store and to show. */
#pragma once

#include "base/text.h"

bool is_utf8(const char *text);
/* Adds `text`, with U+FFFD in place of each byte that is not UTF-8. */
void add_as_utf8(struct buffer *out, const char *text, size_t length);
/*
 * Adds `text`, with JSON's escape in place of each character that is invisible or moves other text, so JSON
 * keeps its meaning. The joiners that emoji and some scripts need stay, where they have something to join.
 */
void add_visibly(struct buffer *out, const char *text, size_t length);
/* The same, as one line of UTF-8 with no control characters, which a terminal can only display. */
const char *printable(struct arena *arena, const char *text);
