/* YAML, as a JSON tree whose nodes know their line. Every scalar but null is a string: a schema gives it a
 * type. */
#pragma once

#include "base/json.h"

/* Aliases and `<<` are expanded, and top-level keys that start with "x-" left out. An empty document is an
 * empty object. */
int yaml_parse(struct arena *arena, const char *text, size_t length, struct json **root, struct error *err);
