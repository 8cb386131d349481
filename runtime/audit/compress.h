#pragma once

#include "audit/segments.h"

/* Replaces a closed segment with its gzip form. The caller holds the lock on closed segments. */
int segment_compress(int dir_fd, const struct segment *segment, struct error *err);
