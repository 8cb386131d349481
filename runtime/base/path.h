/* Paths as text. Nothing here looks at a file. */
#pragma once

#include "base/text.h"

const char *base_name(const char *path);
/* `path` with `name` in place of its last part. */
const char *path_beside(struct arena *arena, const char *path, const char *name);
/* An absolute path without its last part. */
const char *path_parent(struct arena *arena, const char *path);
/* `path`, taken from the absolute `directory` if relative, without "." or repeated slashes. */
const char *path_join(struct arena *arena, const char *directory, const char *path);
/* An absolute path with each ".." taken out by its text alone. */
const char *path_normalise(struct arena *arena, const char *path);
/* Whether the path is `top` or below it, by its text alone. */
bool path_is_within(const char *path, const char *top);
bool path_climbs(const char *path);
/* Whether it names a program in a way that no working directory changes. */
bool is_name_or_absolute(const char *path);
