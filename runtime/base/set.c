#include "base/set.h"

#include <search.h>
#include <string.h>

#include "base/memory.h"

static int compare(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void keep(void *text)
{
}

void set_free(struct set *set)
{
	tdestroy(set->root, keep);
	set->root = NULL;
}

bool set_has(const struct set *set, const char *text)
{
	return tfind(text, &set->root, compare);
}

bool set_add(struct set *set, const char *text)
{
	if (set_has(set, text))
		return false;
	if (!tsearch(text, &set->root, compare))
		out_of_memory();
	return true;
}
