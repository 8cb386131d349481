/*
 * A file of strings, each ended by a NUL, of which the first names the format. It is for lists of paths,
 * which JSON could not hold: they are many, and need not be UTF-8.
 */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

void words_add(struct buffer *file, const char *word);
/* Those after the first, pointing into `text`. There are none if the first is not `format`, or one is cut. */
struct strings words_parse(struct arena *arena, const char *format, const char *text, size_t length);
/* The same from a file. There are none if it cannot be read. */
struct strings words_read(struct arena *arena, const char *format, int dir_fd, const char *name);
