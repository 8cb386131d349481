#include "base/aside.h"

#include <sys/prctl.h>

#include "base/fd.h"
#include "base/log.h"
#include "base/signals.h"
#include "base/syscalls.h"

static int silence_streams(void)
{
	scoped_fd int null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = 0; fd < 3; fd++)
		if (dup2(null_fd, fd) < 0)
			return -1;
	return 0;
}

int leave_caller(const char *name)
{
	/* A signal meant for our caller's processes must not lift a deadline. */
	block_signals();
	setsid();
	prctl(PR_SET_NAME, name);
	/* Our caller's directory may be on a mount that it wants to remove. */
	if (chdir("/") < 0)
		log_warning("%s keeps its working directory busy", name);
	return silence_streams();
}

void step_aside(const char *name, const int *keep, size_t count)
{
	int left = leave_caller(name);

	log_close();
	/* Others wait for the ends of what we would go on holding. They all notice our death instead. */
	if (left < 0 || close_fds_except(3, keep, count) < 0)
		_exit(1);
}

pid_t fork_aside(const char *name, const int *keep, size_t count, int *pidfd)
{
	pid_t pid = fork();

	if (pid == 0)
		step_aside(name, keep, count);
	return pid < 0 || (pid > 0 && (*pidfd = sys_pidfd_open(pid)) < 0) ? -1 : pid;
}
