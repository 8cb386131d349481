/* The parts of regular expressions that our rules share, from rules/terms.yaml. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

/* Replaces each {{NAME}} in the text of a file of rules. */
int terms_expand(struct arena *arena, const char **rules, struct error *err);
