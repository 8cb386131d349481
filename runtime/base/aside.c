#include "base/aside.h"

#include <sys/prctl.h>

#include "base/fd.h"
#include "base/log.h"
#include "base/signals.h"
#include "base/syscalls.h"

void step_aside(const char *name, const int *keep, size_t count)
{
	/* A signal meant for our caller's processes must not lift a deadline. */
	block_signals();
	setsid();
	prctl(PR_SET_NAME, name);
	int null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = 0; fd < 3; fd++)
		dup2(null_fd, fd);
	/* Our caller's directory may be on a mount that it wants to remove. */
	if (chdir("/") < 0)
		log_warning("%s keeps its working directory busy", name);
	log_close();
	close_fds_except(3, keep, count);
}

pid_t fork_aside(const char *name, const int *keep, size_t count, int *pidfd)
{
	pid_t pid = fork();

	if (pid == 0)
		step_aside(name, keep, count);
	return pid < 0 || (pid > 0 && (*pidfd = sys_pidfd_open(pid)) < 0) ? -1 : pid;
}
