#include "session/first.h"

#include <signal.h>
#include <sys/prctl.h>

#include "inside/enter.h"

#define NAME "maisbx-init"

static _Noreturn void await_close(void)
{
	sigset_t all = block_signals();
	siginfo_t info = { 0 };

	prctl(PR_SET_NAME, NAME);
	if (prctl(PR_SET_DUMPABLE, 0) < 0 || write_all(STDOUT_FILENO, "", 1) < 0)
		_exit(1);
	/* Only a sender outside the session has no pid in it, so `pkill maisbx` in there ends nothing. */
	while (sigwaitinfo(&all, &info) != SIGTERM || info.si_pid != 0 || info.si_code != SI_USER)
		continue;
	_exit(0);
}

static int stay(const struct task *task, int channel)
{
	close(channel);
	await_close();
}

/*
 * To join the namespaces of a process that is not dumpable takes privilege in the user namespace of its last
 * execve. An ordinary user has that in the session's, and the code has it in none.
 */
static int start_again(const struct task *task, int channel)
{
	return enter_execute(task, "/proc/self/exe", (const char *[]){ NAME, NULL },
			     (const char *[]){ NULL });
}

/* Root needs no execve, and its session's user may have no right to execute our file. */
void first_assign(struct task *task)
{
	task->is_ours = true;
	task->builtin = geteuid() == 0 ? stay : start_again;
}

void first_resume(char **argv)
{
	if (same(argv[0], NAME) && !argv[1] && getpid() == 1)
		await_close();
}
