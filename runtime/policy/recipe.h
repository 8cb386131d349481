/* The shell commands that `make` and its kin start by the thousand. */
#pragma once

#include "base/text.h"

/* Whether a shell with these arguments only starts build tools, with plain words. That is worth no more of a
 * scan than their own starts are. */
bool is_build_recipe(struct arena *arena, struct strings args);
