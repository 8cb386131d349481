#include "base/clock.h"

#include <limits.h>
#include <poll.h>
#include <time.h>

uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

const char *timestamp(struct arena *arena)
{
	struct timespec now;
	struct tm utc;

	clock_gettime(CLOCK_REALTIME, &now);
	gmtime_r(&now.tv_sec, &utc);
	return arena_format(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%09ldZ", utc.tm_year + 1900, utc.tm_mon + 1,
			    utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec, now.tv_nsec);
}

bool pause_before_retry(uint64_t deadline)
{
	if (now_ms() >= deadline)
		return false;
	nanosleep(&(struct timespec){ .tv_nsec = 500000 }, NULL);
	return true;
}

int poll_timeout(uint64_t deadline)
{
	uint64_t now = now_ms();

	if (deadline == NO_DEADLINE)
		return -1;
	return deadline <= now ? 0 : deadline - now > INT_MAX ? INT_MAX : (int)(deadline - now);
}

int wait_for_either(int fd, int other_fd, uint64_t deadline)
{
	struct pollfd events[] = { { .fd = fd, .events = POLLIN }, { .fd = other_fd, .events = POLLIN } };

	do {
		if (poll(events, ARRAY_SIZE(events), poll_timeout(deadline)) > 0)
			return events[0].revents ? fd : other_fd;
	} while (now_ms() < deadline);
	return -1;
}

bool wait_readable(int fd, uint64_t deadline)
{
	return wait_for_either(fd, -1, deadline) >= 0;
}
