/* A project's changes on standard output, for a person. */
#pragma once

#include "project/review.h"

/* Those for which `wanted` holds, or all if it is NULL. `folds` gives one line to what a tool fills, such as
 * .git. */
void print_changes(const struct comparison *comparison, bool (*wanted)(const struct change *change),
		   bool folds);
int print_patch(const struct comparison *comparison, struct error *err);
