#include "setup/engine.h"
#include "base/path.h"

bool edit_replaces(struct edit *edit, const char *path)
{
	/* A name such as maisbx-untrusted chooses a level, and ours could be looser. */
	if (same(base_name(path), RUNTIME_NAME))
		return !same(path, edit->program);
	*list_add(edit->arena, &edit->notes) =
		arena_format(edit->arena, "The runtime " RUNTIME_NAME " is %s, and stays so.", path);
	return false;
}

int refuse_to_remove_default(const char *key, struct error *err)
{
	return fail(err,
		    "%s is " RUNTIME_NAME ", and the engine would not start without it: change that first",
		    key);
}
