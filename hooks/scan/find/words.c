#include "find/words.h"

const char *const *followed_by(struct arena *arena, struct strings first, const char *const *rest)
{
	for (; *rest; rest++)
		*list_add(arena, &first) = *rest;
	return strings_or_none(first);
}

bool is_listed(const char *names, const char *name)
{
	for (size_t length; *names; names += length + (names[length] == ' '))
		if ((length = strcspn(names, " ")) == strlen(name) && strncmp(names, name, length) == 0)
			return true;
	return false;
}

bool is_in_name(char c)
{
	return c && strchr(LETTERS DIGITS "_", c);
}

const char *find_word(const char *text, const char *from, const char *word)
{
	for (const char *at = from; *word && (at = strstr(at, word)); at++)
		if (!is_in_name(at[strlen(word)]) && (at == text || !is_in_name(at[-1])))
			return at;
	return NULL;
}
