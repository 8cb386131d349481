#include "base/aside.h"

#include <seccomp.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit.h"

#define WENT_ON 7

/* The exit status of a process that steps aside while the kernel refuses `call`. */
static int status_without(const char *call)
{
	pid_t pid = fork();
	int status = 0;

	if (pid == 0) {
		scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

		if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(EIO), seccomp_syscall_resolve_name(call), 0) <
			    0 ||
		    seccomp_load(filter) < 0)
			_exit(2);
		step_aside("tested", NULL, 0);
		_exit(WENT_ON);
	}
	waitpid(pid, &status, 0);
	return WEXITSTATUS(status);
}

static void held_fds(struct arena *arena)
{
	if (seccomp_api_get() < 2) {
		skip_test("an emulator has no seccomp: the native build runs it");
		return;
	}
	CHECK(status_without("sync") == WENT_ON);
	CHECK(status_without("close_range") == 1);
}

UNIT_TESTS({ "a helper process that cannot close its caller's fds ends", held_fds });
