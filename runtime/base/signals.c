#include "base/signals.h"

#include <signal.h>
#include <strings.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "base/number.h"
#include "base/text.h"

bool parse_signal(const char *text, int *signal)
{
	const char *name = strncasecmp(text, "SIG", 3) == 0 ? text + 3 : text;
	uint64_t number = NSIG;

	/* The C library knows these by their other names. */
	name = strcasecmp(name, "IO") == 0 ? "POLL" : strcasecmp(name, "IOT") == 0 ? "ABRT" : name;
	for (int candidate = 1; candidate <= SIGSYS; candidate++)
		if (strcasecmp(sigabbrev_np(candidate), name) == 0)
			number = (uint64_t)candidate;
	parse_unsigned(text, &number);
	if (number >= NSIG)
		return false;
	*signal = (int)number;
	return true;
}

const char *signal_name(struct arena *arena, int signal)
{
	const char *name = sigabbrev_np(signal);

	return name ? arena_format(arena, "SIG%s", name) : arena_format(arena, "signal %d", signal);
}

void reset_signals(void)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

sigset_t block_signals(void)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	return all;
}

int capture_signals(struct error *err)
{
	sigset_t all = block_signals();
	int fd = signalfd(-1, &all, SFD_CLOEXEC | SFD_NONBLOCK);

	return fd < 0 ? fail_errno(err, "capture signals") : fd;
}

static const int interrupts[] = { SIGHUP, SIGINT, SIGTERM };

static sigset_t interrupt_set(void)
{
	sigset_t set;

	sigemptyset(&set);
	for_each_row(signal, interrupts)
		sigaddset(&set, *signal);
	return set;
}

int watch_interrupts(void)
{
	sigset_t set = interrupt_set();

	return signalfd(-1, &set, SFD_CLOEXEC);
}

int check_interrupts(struct error *err)
{
	sigset_t waiting;

	sigpending(&waiting);
	for_each_row(signal, interrupts)
		if (sigismember(&waiting, *signal))
			return fail(err, "interrupted by SIG%s", sigabbrev_np(*signal));
	return 0;
}

void yield_to_interrupts(void)
{
	sigset_t set = interrupt_set();

	sigprocmask(SIG_UNBLOCK, &set, NULL);
}

struct exit_status exit_status_from_wait(int wait_status)
{
	return (struct exit_status){
		.code = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1,
		.signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : -1,
	};
}

int shell_status(struct exit_status status)
{
	return status.signal > 0 ? 128 + status.signal : status.code;
}
