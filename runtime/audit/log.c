#include "audit/log.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/log.h"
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

/* Engines wait for the end of our output, and may want to unmount our working directory. */
static bool let_go(const struct audit_log *log)
{
	int null_fd = open("/dev/null", O_RDWR | O_CLOEXEC);

	for (int fd = 0; fd < 3; fd++)
		if (dup2(null_fd, fd) < 0)
			close(fd);
	log_close();
	reset_signals();
	prctl(PR_SET_NAME, "maisbx-audit");
	return setsid() >= 0 && chdir("/") == 0 && close_fds_except(3, &log->dir_fd, 1) == 0;
}

int audit_fork(const struct audit_log *log, struct error *err)
{
	pid_t pid = fork();
	int status = 0;

	if (pid < 0)
		return fail_errno(err, "start a process");
	if (pid == 0) {
		pid = let_go(log) ? fork() : -1;
		if (pid == 0)
			return 0;
		_exit(pid < 0);
	}
	TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	return status == 0 ? 1 : fail(err, "could not start a process");
}
