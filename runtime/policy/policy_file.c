/* Finding and reading the policy file. */
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "policy/policy.h"

#define MAX_POLICY_BYTES MIB

const char *policy_user_path(struct arena *arena)
{
	const char *config_home = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");

	if (config_home && config_home[0] == '/')
		return path_join(arena, config_home, "maisbx/policy.yaml");
	return home && home[0] == '/' ? path_join(arena, home, ".config/maisbx/policy.yaml") : NULL;
}

static int locate(struct arena *arena, const char **path, struct error *err)
{
	struct stat info;

	*path = policy_user_path(arena);
	/* `sudo -E` keeps HOME, and a policy can name programs for us to run. */
	if (*path && stat(*path, &info) == 0 && (info.st_uid == geteuid() || info.st_uid == 0))
		return info.st_mode & S_IWOTH ? fail(err, "anyone can change the policy %s", *path) : 0;
	/* One that is there but cannot be read must not pass for none. */
	*path = lstat(SYSTEM_POLICY, &info) < 0 && errno == ENOENT ? NULL : SYSTEM_POLICY;
	return 0;
}

int policy_load(struct arena *arena, const char *path, const struct policy **policy, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	*policy = &builtin_policy;
	if (!path)
		return 0;
	if (read_file(AT_FDCWD, path, MAX_POLICY_BYTES, &text) < 0)
		return errno == EFBIG ? fail(err, "the policy %s is larger than %s", path,
					     format_size(arena, MAX_POLICY_BYTES))
				      : fail_errno(err, "read the policy %s", path);
	struct policy *loaded = arena_value(arena, struct policy, .path = path);

	if (policy_parse(arena, text.data, text.length, loaded, err) < 0)
		return fail_while(err, "%s", path);
	*policy = loaded;
	return 0;
}

int policy_choose(struct arena *arena, const char *path, const struct policy **policy, struct error *err)
{
	if ((path ? absolute_path(arena, &path, err) : locate(arena, &path, err)) < 0)
		return -1;
	return policy_load(arena, path, policy, err);
}
