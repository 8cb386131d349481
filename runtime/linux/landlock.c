#include "linux/landlock.h"

#include <linux/landlock.h>

#include "base/file.h"
#include "base/path.h"
#include "base/syscalls.h"

/* The kernel executes a program's loader too. */
static const char *const loader_directories[] = { "/lib", "/lib64" };

/* What is missing is simply not allowed. */
static int allow(int ruleset_fd, const char *path, mode_t type, uint64_t access, struct error *err)
{
	scoped_fd int fd = open(path, O_PATH | O_CLOEXEC);
	struct landlock_path_beneath_attr rule = { .allowed_access = access, .parent_fd = fd };
	struct stat info;

	/* A rule on a directory would cover all that is in it. */
	if (fd < 0 || fstat(fd, &info) < 0 || (info.st_mode & S_IFMT) != type)
		return 0;
	if (syscall(SYS_landlock_add_rule, ruleset_fd, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) < 0)
		return fail_errno(err, "allow %s", path);
	return 0;
}

static int allow_program(int ruleset_fd, const char *path, struct error *err)
{
	return allow(ruleset_fd, path, S_IFREG, LANDLOCK_ACCESS_FS_EXECUTE, err);
}

static int allow_command(struct arena *arena, int ruleset_fd, const char *command, struct strings directories,
			 struct error *err)
{
	if (command[0] == '/')
		return allow_program(ruleset_fd, command, err);
	/* Where the code can write, an earlier `exec` could have given any program this name. */
	for_each(directory, directories)
		if (**directory == '/' && access(*directory, W_OK) < 0 &&
		    allow_program(ruleset_fd, path_join(arena, *directory, command), err) < 0)
			return -1;
	return 0;
}

static int allow_loaders(struct arena *arena, int ruleset_fd, struct error *err)
{
	for_each_row(directory, loader_directories) {
		scoped_fd int fd = open_directory(AT_FDCWD, *directory);
		struct strings names = { 0 };

		list_directory(arena, fd, DT_UNKNOWN, &names);
		for_each(name, names)
			if (after_prefix(*name, "ld-") &&
			    allow_program(ruleset_fd, path_join(arena, *directory, *name), err) < 0)
				return -1;
	}
	return 0;
}

static int limit_programs(struct arena *arena, struct strings commands, const char *search_path,
			  struct error *err)
{
	const uint64_t refer = UINT64_C(1) << 13; /* LANDLOCK_ACCESS_FS_REFER */
	long abi = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
	/* Any ruleset forbids moving a file to another directory, unless it grants that. */
	struct landlock_ruleset_attr handled = { LANDLOCK_ACCESS_FS_EXECUTE | (abi >= 2 ? refer : 0) };
	scoped_fd int fd = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);
	struct strings directories = split(arena, search_path ? search_path : "", ":");

	if (fd < 0)
		return fail_errno(err, "this kernel gives no Landlock");
	for_each(command, commands)
		if (allow_command(arena, fd, *command, directories, err) < 0)
			return -1;
	if (allow_loaders(arena, fd, err) < 0 || (abi >= 2 && allow(fd, "/", S_IFDIR, refer, err) < 0))
		return -1;
	return syscall(SYS_landlock_restrict_self, fd, 0) < 0 ? fail_errno(err, "apply the Landlock rules")
							      : 0;
}

int landlock_limit_programs(struct arena *arena, struct strings commands, const char *search_path,
			    struct error *err)
{
	return limit_programs(arena, commands, search_path, err) < 0
		       ? fail_while(err, "the command allow-list")
		       : 0;
}

int landlock_limit_reading(struct strings directories, struct error *err)
{
	struct landlock_ruleset_attr handled = { LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR };
	scoped_fd int fd = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof(handled), 0);

	if (fd < 0)
		return 0;
	for_each(directory, directories)
		if (allow(fd, *directory, S_IFDIR, handled.handled_access_fs, err) < 0)
			return -1;
	return syscall(SYS_landlock_restrict_self, fd, 0) < 0 ? fail_errno(err, "apply the Landlock rules")
							      : 0;
}
