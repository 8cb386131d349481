#include "store/data.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/passwd.h"
#include "base/path.h"
#include "container/settings.h"

static const char *find_directory(struct arena *arena)
{
	const char *chosen = getenv(DATA_VARIABLE), *data_home = getenv("XDG_DATA_HOME"),
		   *home = getenv("HOME");

	if (!is_empty(chosen))
		return chosen;
	if (!is_ordinary_user())
		return "/var/lib/maisbx";
	if (!is_empty(data_home))
		return arena_format(arena, "%s/maisbx", data_home);
	home = is_empty(home) ? passwd_lookup(arena, geteuid()).home : home;
	return is_empty(home) ? NULL : arena_format(arena, "%s/.local/share/maisbx", home);
}

const char *data_path(struct arena *arena, const char *part)
{
	const char *directory = find_directory(arena);

	return directory && absolute_path(arena, &directory, &(struct error){ 0 }) == 0
		       ? path_join(arena, directory, part)
		       : NULL;
}

int data_open(struct arena *arena, const char *part, bool create, struct error *err)
{
	const char *path = data_path(arena, part);

	if (!path)
		return fail(err, "there is no home directory to keep files in: set " DATA_VARIABLE);
	return open_private_directory(path, create, err);
}
