/* From libsodium, which the dynamically linked helpers do without. */
#pragma once

#include "base/memory.h"

const char *to_base64(struct arena *arena, const void *bytes, size_t count);
/* Takes only the one spelling of exactly `count` bytes. `text` may be NULL. */
bool from_base64(const char *text, void *bytes, size_t count);
