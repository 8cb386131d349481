#include "linux/apparmor.h"

#include "base/text.h"
#include "linux/procfs.h"

int apparmor_set_on_exec(int proc_fd, const char *profile, struct error *err)
{
	if (is_empty(profile))
		return 0;
	scoped_mem char *request = xformat("exec %s", profile);

	/* The older attr/exec would go to whichever security module came first. */
	if (procfs_write(proc_fd, "thread-self/attr/apparmor/exec", request) == 0)
		return 0;
	/* Where there is no AppArmor, everything is unconfined already. */
	if (same(profile, "unconfined") && (errno == ENOENT || errno == EINVAL))
		return 0;
	if (errno == ENOENT || errno == EINVAL)
		return fail(err, "process.apparmorProfile: AppArmor is off, or has no profile named %s",
			    profile);
	return fail_errno(err, "process.apparmorProfile: change to %s", profile);
}
