/* What /proc/PID/stat says of a process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct process_stat {
	char state;
	uint64_t parent, start_time, wait_status;
};

/* From the file's text. */
bool parse_process_stat(const char *text, struct process_stat *stat);
/* Returns -1 and sets errno. */
int read_process_stat(uint32_t pid, struct process_stat *stat);
/* Whether our parent, or any process above it, has a name that starts so. */
bool has_ancestor_named(const char *start);
