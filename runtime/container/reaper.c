#include "container/reaper.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/signals.h"
#include "container/channel.h"

static int await_program(pid_t program, const sigset_t *signals)
{
	for (;;) {
		siginfo_t info;
		int signal = sigwaitinfo(signals, &info), wait_status;

		/* A sender outside the sandbox has no pid in it. */
		if (signal > 0 && signal != SIGCHLD && info.si_pid == 0)
			kill(-program, signal);
		for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;)
			if (pid == program)
				return wait_status;
	}
}

int reaper_stay_behind(int channel, int child_fd, struct error *err)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	pid_t program = fork();

	if (program < 0)
		return fail_errno(err, "start the sandbox's program");
	/* A group of its own, so that an interrupt reaches its children too, as on a terminal. Whoever is
	 * first makes it. */
	setpgid(program, 0);
	if (program == 0) {
		reset_signals();
		return 0;
	}
	close(child_fd);
	int wait_status = await_program(program, &all);

	channel_send(channel, MSG_EXITED, wait_status, -1, err);
	_exit(shell_status(exit_status_from_wait(wait_status)));
}
