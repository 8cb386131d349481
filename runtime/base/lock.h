#pragma once

#include <stdint.h>
#include <sys/file.h>

/* flock(), which gives up at the deadline with EWOULDBLOCK. */
int lock_file(int fd, int operation, uint64_t deadline);
