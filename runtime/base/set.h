/* A set of strings that it does not own, for where a list would make the work quadratic. */
#pragma once

#include <stdbool.h>

struct set {
	void *root;
};

void set_free(struct set *set);
#define scoped_set __attribute__((cleanup(set_free)))

/* Says whether it is new. */
bool set_add(struct set *set, const char *text);
bool set_has(const struct set *set, const char *text);
