/* Small helpers for lists of words, and for words in source text. */
#pragma once

#include "base/text.h"

#define BLANKS " \t\r\n"

const char *const *followed_by(struct arena *arena, struct strings first, const char *const *rest);
/* Whether `name` is one of the words in `names`. */
bool is_listed(const char *names, const char *name);

bool is_in_name(char c);
/* The first place at or after `from` where `word` stands alone in `text`. */
const char *find_word(const char *text, const char *from, const char *word);
