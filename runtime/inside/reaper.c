#include "inside/reaper.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fd.h"
#include "base/signals.h"

static int await_program(pid_t program)
{
	sigset_t all = block_signals();

	for (;;) {
		siginfo_t info;
		int signal = sigwaitinfo(&all, &info), wait_status;

		/* A sender outside the sandbox has no pid in it. */
		if (signal > 0 && signal != SIGCHLD && info.si_pid == 0)
			kill(-program, signal);
		for (pid_t pid; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;)
			if (pid == program)
				return wait_status;
	}
}

/* Like fork(). */
static pid_t fork_program(struct error *err)
{
	block_signals();
	pid_t program = fork();

	if (program < 0)
		return fail_errno(err, "start the sandbox's program");
	/* A group of its own, so that an interrupt reaches its children too, as on a terminal. Whoever is
	 * first makes it. */
	setpgid(program, 0);
	if (program == 0) {
		/* This fails unless the container has a terminal. */
		tcsetpgrp(STDIN_FILENO, getpid());
		reset_signals();
	}
	return program;
}

int reaper_stay_behind(int channel, int child_fd, struct error *err)
{
	pid_t program = fork_program(err);

	if (program <= 0)
		return program;
	close(child_fd);
	int wait_status = await_program(program);

	channel_send(channel, MSG_EXITED, wait_status, -1, err);
	_exit(shell_status(exit_status_from_wait(wait_status)));
}

/* Closing these tells maisbx that the process has started, as an exec would. */
static void seem_started(const struct launch *l)
{
	close(l->channel);
	close(l->error_fifo);
}

static _Noreturn void hold_namespaces(const struct launch *l)
{
	sigset_t all = block_signals();

	seem_started(l);
	for (int signal = 0; signal != SIGTERM && signal != SIGINT; signal = sigwaitinfo(&all, NULL))
		while (waitpid(-1, NULL, WNOHANG) > 0)
			continue;
	_exit(0);
}

static int escort(const struct launch *l, struct error *err)
{
	pid_t program = fork_program(err);
	char drained = 0;

	if (program <= 0)
		return program < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) == 0
			       ? program
			       : fail_errno(err, "tie the program to its escort");
	seem_started(l);
	int wait_status = await_program(program);

	if (write_all(l->task.streams.escort_end, &drained, 1) == 0)
		TEMP_FAILURE_RETRY(read(l->task.streams.escort_end, &drained, 1));
	_exit(shell_status(exit_status_from_wait(wait_status)));
}

int reaper_take_place(const struct launch *l, struct error *err)
{
	if (l->container->state.first == FIRST_IS_IDLE_LOOP)
		hold_namespaces(l);
	/* This outlasts the exec, and the kernel then leaves the program no zombies. */
	if (l->container->state.first == FIRST_IS_CHILDLESS && !l->task.is_exec)
		signal(SIGCHLD, SIG_IGN);
	return l->task.streams.escort_end >= 0 ? escort(l, err) : 0;
}
