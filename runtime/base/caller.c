#include "base/caller.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/file.h"

const struct caller *find_caller(void)
{
	static struct caller caller;
	static bool is_known;
	scoped_buffer struct buffer name = { 0 };

	if (is_known)
		return &caller;
	is_known = true;
	caller.pid = getppid();
	scoped_mem char *path = xformat("/proc/%d/comm", caller.pid);

	if (read_file(AT_FDCWD, path, sizeof(caller.name) - 1, &name) == 0)
		memcpy(caller.name, name.data, strcspn(name.data, "\n"));
	return &caller;
}

int end_with_parent(pid_t pid, struct error *err)
{
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0)
		return fail_errno(err, "ask to end with our parent");
	/* Asked last: a parent that had gone by then would send no signal. */
	return getppid() == pid
		       ? 0
		       : fail(err, "--parent: process %d is not our parent: a wrapper must exec maisbx", pid);
}
