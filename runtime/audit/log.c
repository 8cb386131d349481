#include "audit/log.h"

#include <sys/wait.h>

#include "base/aside.h"
#include "base/file.h"
#include "base/signals.h"

int audit_open_directory(struct audit_log *log, struct error *err)
{
	if (!log->path)
		return fail(err, "there is no home directory for the audit log: give --audit-dir");
	if (log->dir_fd < 0)
		log->dir_fd = open_private_directory(log->path, true, err);
	return log->dir_fd < 0 ? fail_while(err, "audit log") : 0;
}

void audit_close(struct audit_log *log)
{
	release_fd(&log->dir_fd);
}

int audit_fork(const struct audit_log *log, struct error *err)
{
	scoped_fd int pidfd = -1;
	pid_t pid = fork_aside("maisbx-audit", &log->dir_fd, 1, &pidfd);
	int status = 0;

	if (pid < 0)
		return fail_errno(err, "start a process");
	if (pid == 0) {
		/* It guards nothing, so whoever asks it to stop may. */
		reset_signals();
		if ((pid = fork()) == 0)
			return 0;
		_exit(pid < 0);
	}
	TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	return status == 0 ? 1 : fail(err, "could not start a process");
}
