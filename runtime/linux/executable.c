#include "linux/executable.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static int check_executable(const char *path)
{
	struct stat info;

	if (stat(path, &info) < 0)
		return -1;
	/* Only the first counts a non-root user's capabilities, but an old profile may deny it. */
	if (S_ISREG(info.st_mode))
		return faccessat(AT_FDCWD, path, X_OK, AT_EACCESS) == 0 ? 0 : access(path, X_OK);
	errno = S_ISDIR(info.st_mode) ? EISDIR : EACCES;
	return -1;
}

static int search_path(struct arena *arena, const struct process *process, const char **path,
		       struct error *err)
{
	const char *name = process->args.items[0], *search = env_find(process->env, "PATH");
	struct strings directories = split(arena, search ? search : "", ":");

	for_each(directory, directories) {
		*path = arena_format(arena, "%s/%s", *directory, name);
		if (check_executable(*path) == 0)
			return 0;
	}
	return fail_as(err, ERROR_NOT_FOUND, "exec: \"%s\": executable file not found in $PATH", name);
}

static enum error_kind kind_of_errno(void)
{
	return errno == ENOENT || errno == ENOTDIR ? ERROR_NOT_FOUND : ERROR_NOT_EXECUTABLE;
}

int executable_find(struct arena *arena, const struct process *process, const char **path, struct error *err)
{
	const char *name = process->args.items[0];

	if (!strchr(name, '/'))
		return search_path(arena, process, path, err);
	*path = name;
	if (check_executable(name) == 0)
		return 0;
	if (errno == EISDIR)
		return fail_as(err, ERROR_NOT_EXECUTABLE, "exec: \"%s\": is a directory: permission denied",
			       name);
	return failed(error_set(err, kind_of_errno(), errno, "exec: \"%s\"", name));
}

int executable_blame(const char *path, struct error *err)
{
	return failed(error_set(err, kind_of_errno(), errno, "exec %s", path));
}
