/* Bytes as text. */
#pragma once

#include "base/memory.h"

void hex_encode(const void *bytes, size_t count, char *hex);
/* Takes exactly 2 * count lower-case digits, so that each value has one spelling. */
bool hex_decode(const char *hex, void *bytes, size_t count);

const char *to_base64(struct arena *arena, const void *bytes, size_t count);
/* Takes only the one spelling of exactly `count` bytes. `text` may be NULL. */
bool from_base64(const char *text, void *bytes, size_t count);
