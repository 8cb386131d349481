/* JSON values as text for a terminal. A member that is missing, null or empty gives NULL. */
#pragma once

#include "base/json.h"

/* Prints one line, in which nothing can steer the terminal. */
void say(const char *format, ...) printf_like(1);

/* A list's items are joined by commas, and an object's members are written as KEY=VALUE. */
const char *text_of(const struct json *object, const char *key);
uint64_t number_of(const struct json *object, const char *key);
/* To the second. */
const char *time_of(const struct json *object, const char *key);
/* Rounded, as "1.5 s" and "3.4 MiB". */
const char *rough_duration(struct arena *arena, uint64_t ms);
const char *rough_size(struct arena *arena, uint64_t bytes);
