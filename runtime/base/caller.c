#include "base/caller.h"

#include <string.h>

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
