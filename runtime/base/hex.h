#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/memory.h"

void hex_encode(const void *bytes, size_t count, char *hex);
const char *random_hex(struct arena *arena, size_t count);
/* Takes exactly 2 * count lower-case digits, so that each value has one spelling. */
bool hex_decode(const char *hex, void *bytes, size_t count);
