#include "linux/seal.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "base/text.h"

/* A sealed image has no path of its own, so this keeps the one that we started from. */
#define PATH_VARIABLE "_MAISBX_PROGRAM"
#define ALL_SEALS (F_SEAL_SEAL | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_WRITE)
#ifndef MFD_EXEC
#define MFD_EXEC 0x10U
#endif

const char *program_path(struct arena *arena)
{
	const char *passed = getenv(PATH_VARIABLE);
	char *path = arena_alloc(arena, PATH_MAX);

	if (!passed)
		return readlink("/proc/self/exe", path, PATH_MAX - 1) > 0 ? path : "/";
	path = arena_format(arena, "%s", passed);
	unsetenv(PATH_VARIABLE);
	/* Running from an fd named the process after that fd. */
	prctl(PR_SET_NAME, "maisbx");
	return path;
}

static bool is_sealed(int fd)
{
	int seals = fcntl(fd, F_GET_SEALS);
	struct statvfs mount;

	return (seals >= 0 && (seals & ALL_SEALS) == ALL_SEALS) ||
	       (fstatvfs(fd, &mount) == 0 && (mount.f_flag & ST_RDONLY));
}

/* Closing this fd dissolves the mount: after that, no privilege can make it writable. */
static int read_only_view(int program_fd)
{
	scoped_fd int fd = sys_open_tree(program_fd, OPEN_TREE_CLONE);

	if (fd < 0 || sys_mount_setattr(fd, 0, &(struct mount_attr){ .attr_set = MOUNT_ATTR_RDONLY }) < 0)
		return -1;
	return take_fd(&fd);
}

/*
 * An ordinary user may make the same in namespaces of its own. A child does, and shares our fds. Unlike a
 * copy it takes no memory, which counts where a hundred sessions are open.
 */
static int view_from_child(int program_fd, const char *path)
{
	scoped_fd int slot = fcntl(program_fd, F_DUPFD_CLOEXEC, 0);
	struct clone_args args = { .flags = CLONE_FILES | CLONE_NEWUSER | CLONE_NEWNS,
				   .exit_signal = SIGCHLD };
	pid_t pid = slot < 0 ? -1 : sys_clone3(&args);
	int status = -1;

	if (pid == 0) {
		/* Only a mount of its own namespace can be cloned. */
		int fd = open(path, O_PATH | O_CLOEXEC),
		    view_fd = same_file(fd, program_fd) ? read_only_view(fd) : -1;
		bool is_made = view_fd >= 0 && dup3(view_fd, slot, O_CLOEXEC) == slot;

		release_fd(&fd);
		release_fd(&view_fd);
		_exit(!is_made);
	}
	if (pid > 0)
		TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
	return status == 0 ? take_fd(&slot) : -1;
}

/* Slower, but needs no namespace. */
static int sealed_copy(int program_fd)
{
	scoped_fd int fd = memfd_create("maisbx", MFD_CLOEXEC | MFD_ALLOW_SEALING | MFD_EXEC);
	ssize_t copied;

	if (fd < 0 && errno == EINVAL)
		fd = memfd_create("maisbx", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		return -1;
	do
		copied = sendfile(fd, program_fd, NULL, INT_MAX);
	while (copied > 0);
	return copied < 0 || fcntl(fd, F_ADD_SEALS, ALL_SEALS) < 0 ? -1 : take_fd(&fd);
}

int seal_program(char **argv, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_fd int program_fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);

	if (program_fd < 0)
		return fail_errno(err, "open /proc/self/exe");
	if (is_sealed(program_fd))
		return 0;

	scoped_fd int image_fd = read_only_view(program_fd);
	const char *path = program_path(&arena);

	if (setenv(PATH_VARIABLE, path, 1) < 0)
		out_of_memory();
	if (image_fd < 0)
		image_fd = view_from_child(program_fd, path);
	if (image_fd < 0)
		image_fd = sealed_copy(program_fd);
	if (image_fd >= 0)
		fexecve(image_fd, argv, environ);
	return fail_errno(err, "run from a read-only copy of maisbx");
}
