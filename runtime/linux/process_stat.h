/* What /proc/PID/stat says of a process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/prctl.h>

struct process_stat {
	char state;
	uint64_t start_time, wait_status;
	struct prctl_mm_map layout; /* of its memory, but for `brk` */
};

/* From the file's text. */
bool parse_process_stat(const char *text, struct process_stat *stat);

/* These return -1 and set errno. 0 is this process. */
int read_process_stat(uint32_t pid, struct process_stat *stat);
/* True until memory is next allocated or freed. */
int process_own_layout(struct prctl_mm_map *layout);
