#pragma once

#include "base/memory.h"

#define NO_DEADLINE UINT64_MAX

/* Milliseconds on the monotonic clock. Deadlines are on this scale. */
uint64_t now_ms(void);
/* The time of day in RFC 3339 form, in UTC, to the nanosecond. */
const char *timestamp(struct arena *arena);
/* For retry loops: sleeps a moment and returns true, unless the deadline has passed. */
bool pause_before_retry(uint64_t deadline);
/* Whether `fd` became readable before the deadline. */
bool wait_readable(int fd, uint64_t deadline);
/* The first of the two that is readable, or -1 at the deadline. Either may be -1. */
int wait_for_either(int fd, int other_fd, uint64_t deadline);
/* The time left, as poll() takes it. */
int poll_timeout(uint64_t deadline);
