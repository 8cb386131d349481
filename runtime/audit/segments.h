/* The log's files. Each is named after the number of its first record, so names sort in the chain's order. */
#pragma once

#include "base/memory.h"

const char *segment_name(struct arena *arena, uint64_t first_seq);
int segments_list(struct arena *arena, int dir_fd, struct strings *names, struct error *err);

/* An fd that holds the log's lock until it is closed. `operation` is LOCK_SH or LOCK_EX. */
int segments_lock(int dir_fd, int operation, struct error *err);

struct log_line {
	const char *segment;
	uint64_t number; /* within the segment, from 1 */
	const char *text;
	size_t length;
	bool is_whole; /* it ended with a newline */
};

typedef int line_visitor(const struct log_line *line, void *context, struct error *err);

/* Visits every line that the log had when this was called, in constant memory. */
int segments_read(int dir_fd, line_visitor *visit, void *context, struct error *err);
