#include "base/lock.h"

#include <signal.h>
#include <time.h>

#include "base/clock.h"

#define TICK_NS 50000000

static void interrupt(int signal)
{
}

/* Asleep in the kernel: dozens of waiters that poll would take the processor from the one with the lock. */
static int sleep_for_lock(int fd, int operation, uint64_t deadline, timer_t timer)
{
	const struct itimerspec ticks = { .it_interval.tv_nsec = TICK_NS, .it_value.tv_nsec = TICK_NS };
	struct sigaction old_action;
	sigset_t only_tick, old_mask;
	int result;

	sigemptyset(&only_tick);
	sigaddset(&only_tick, SIGRTMAX);
	sigaction(SIGRTMAX, &(struct sigaction){ .sa_handler = interrupt }, &old_action);
	sigprocmask(SIG_UNBLOCK, &only_tick, &old_mask);
	timer_settime(timer, 0, &ticks, NULL);
	while ((result = flock(fd, operation)) < 0 && errno == EINTR && now_ms() < deadline)
		continue;
	int cause = errno == EINTR ? EWOULDBLOCK : errno;

	timer_delete(timer);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	sigaction(SIGRTMAX, &old_action, NULL);
	errno = cause;
	return result;
}

int lock_file(int fd, int operation, uint64_t deadline)
{
	struct sigevent tick = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMAX };
	timer_t timer;

	while (flock(fd, operation | LOCK_NB) < 0) {
		if (errno != EWOULDBLOCK)
			return -1;
		if (timer_create(CLOCK_MONOTONIC, &tick, &timer) == 0)
			return sleep_for_lock(fd, operation, deadline, timer);
		errno = EWOULDBLOCK;
		if (!pause_before_retry(deadline))
			return -1;
	}
	return 0;
}
