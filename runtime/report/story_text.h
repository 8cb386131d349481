#pragma once

#include "base/json.h"

/* Prints a complete story for a terminal. Long code is cut down to its start and its findings, unless
 * `is_whole`. */
void story_print(const struct json *story, bool is_whole);
