/* A file that a scanner gets only parts of, or that may be larger than code: a notebook or a lock file. */
#pragma once

#include "find/code.h"

/* Says whether it could be read. If not, the reason is noted. */
bool document_read(struct code *code, const char *path, size_t max_bytes, struct buffer *text);
/* This fails the scan, or padding would switch it off. */
void document_note_too_large(struct code *code, const char *name, size_t max_bytes);
