#include "linux/keyring.h"

#include <linux/keyctl.h>

#include "base/memory.h"
#include "base/syscalls.h"

/* The default permissions, plus search by the owner, so that `exec` finds the ring by its name. */
#define RING_PERMISSIONS 0x3f1b0000

int keyring_join(const char *container_id, struct error *err)
{
	scoped_mem char *name = xformat("_ses.%s", container_id);
	long ring = syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, name);

	if (ring < 0 && errno == ENOSYS)
		return 0;
	if (ring < 0 || syscall(SYS_keyctl, KEYCTL_SETPERM, ring, RING_PERMISSIONS) < 0)
		return fail_errno(err, "join a new session keyring (--no-new-keyring skips this)");
	return 0;
}
