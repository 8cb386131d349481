#include "tools/turn.h"

#include <sched.h>

#include "base/clock.h"
#include "base/fd.h"
#include "base/lock.h"

/* So that the built-in scanners of one scan run side by side on any machine. */
#define LEAST_TURNS 3
#define RETRY_MS 5
#define LONGEST_WAIT_MS (10 * MINUTE_MS)

static uint32_t count_turns(const struct scan_policy *policy)
{
	cpu_set_t cpus;

	if (policy->parallel)
		return policy->parallel;
	if (sched_getaffinity(0, sizeof(cpus), &cpus) < 0 || CPU_COUNT(&cpus) < LEAST_TURNS)
		return LEAST_TURNS;
	return (uint32_t)CPU_COUNT(&cpus);
}

static int take_lock(int dir_fd, const char *name, uint64_t deadline)
{
	scoped_fd int fd = openat(dir_fd, name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (fd < 0 || (deadline ? lock_file(fd, LOCK_EX, deadline) : flock(fd, LOCK_EX | LOCK_NB)) < 0)
		return -1;
	return take_fd(&fd);
}

static int take_free_turn(int dir_fd, uint32_t turns)
{
	int fd = -1;

	errno = EWOULDBLOCK;
	for (uint32_t turn = 0; turn < turns && fd < 0 && errno == EWOULDBLOCK; turn++) {
		scoped_mem char *name = xformat("turn-%u", turn);

		fd = take_lock(dir_fd, name, 0);
	}
	return fd;
}

/* The kernel cannot wait for one lock of several. So the first in the queue polls, and the rest sleep. */
int await_turn(int dir_fd, const struct scan_policy *policy, struct error *err)
{
	uint64_t deadline = now_ms() + LONGEST_WAIT_MS;
	scoped_fd int queue_fd = take_lock(dir_fd, "turn-queue", deadline);
	int fd = -1;

	while (queue_fd >= 0 && (fd = take_free_turn(dir_fd, count_turns(policy))) < 0 &&
	       errno == EWOULDBLOCK && now_ms() < deadline)
		usleep(RETRY_MS * 1000);
	if (fd < 0 && errno == EWOULDBLOCK)
		return fail(err, "other scans kept it waiting for %d minutes",
			    (int)(LONGEST_WAIT_MS / MINUTE_MS));
	return fd < 0 ? fail_errno(err, "wait for its turn") : fd;
}
