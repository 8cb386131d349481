#include "linux/sysctl.h"

#include <unistd.h>

#include "linux/procfs.h"

int sysctl_apply(int proc_fd, const struct spec *spec, struct error *err)
{
	scoped_arena struct arena arena = { 0 };

	if (!is_empty(spec->hostname) && sethostname(spec->hostname, strlen(spec->hostname)) < 0)
		return fail_errno(err, "set the host name");
	if (!is_empty(spec->domainname) && setdomainname(spec->domainname, strlen(spec->domainname)) < 0)
		return fail_errno(err, "set the domain name");
	for_each(sysctl, spec->os.sysctls) {
		const char *path = arena_format(&arena, "sys/%s", sysctl_path(&arena, sysctl->key));

		if (procfs_write(proc_fd, path, sysctl->value) < 0)
			return fail_errno(err, "linux.sysctl: set %s to \"%s\"", sysctl->key, sysctl->value);
	}
	return 0;
}
