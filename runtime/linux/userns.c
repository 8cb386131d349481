#include "linux/userns.h"

#include <grp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/subprocess.h"
#include "base/syscalls.h"
#include "linux/pid.h"
#include "linux/procfs.h"

bool is_host_root(void)
{
	/* The kernel gives the first user namespace this inode number. */
	const ino_t initial_namespace = 0xeffffffd;
	struct stat info;

	return geteuid() == 0 && (stat("/proc/self/ns/user", &info) < 0 || info.st_ino == initial_namespace);
}

static int run_map_helper(struct arena *arena, const char *kind, pid_t pid, const char *map,
			  struct error *err)
{
	const char *name = arena_format(arena, "new%smap", kind);
	scoped_subprocess struct subprocess helper = {
		.path = find_program(arena, name),
		.args = split(arena, arena_format(arena, "%s %d %s", name, pid, map), " \n").items,
	};

	if (!helper.path)
		return fail(err, "mapping ids other than your own needs %s, from the uidmap package", name);
	return subprocess_check(&helper, err);
}

static int write_map(int proc_fd, pid_t pid, const char *kind, struct id_mappings ranges, uint32_t own_id,
		     struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer map = { 0 };
	bool only_own_id = ranges.count == 1 && ranges.items->size == 1 && ranges.items->host_id == own_id;

	buffer_add_text(&map, "");
	for_each(range, ranges)
		buffer_add_text(&map, arena_format(&arena, "%u %u %u\n", range->container_id, range->host_id,
						   range->size));
	if (geteuid() != 0 && !only_own_id)
		return run_map_helper(&arena, kind, pid, map.data, err);
	/* Else dropping a group could get an unprivileged user past a file's permissions. */
	if (geteuid() != 0 && same(kind, "gid") &&
	    procfs_write(proc_fd, arena_format(&arena, "%d/setgroups", pid), "deny") < 0)
		return fail_errno(err, "deny setgroups");
	if (procfs_write(proc_fd, arena_format(&arena, "%d/%s_map", pid, kind), map.data) < 0)
		return fail_errno(err, "write the %s map", kind);
	return 0;
}

int userns_write_maps(pid_t pid, struct id_mappings uids, struct id_mappings gids, struct error *err)
{
	scoped_fd int proc_fd = procfs_open_host(err);

	if (proc_fd < 0 || write_map(proc_fd, pid, "uid", uids, geteuid(), err) < 0)
		return -1;
	return write_map(proc_fd, pid, "gid", gids, getegid(), err);
}

int userns_take_ids(const struct spec *spec, struct error *err)
{
	uid_t uid = spec->process->user.uid;
	gid_t gid = spec->process->user.gid;

	/* EINVAL says that the namespace has no root. */
	if ((setresgid(0, 0, 0) < 0 && (errno != EINVAL || setresgid(gid, gid, gid) < 0)) ||
	    (setresuid(0, 0, 0) < 0 && (errno != EINVAL || setresuid(uid, uid, uid) < 0)))
		return fail_errno(err, "take an id in the user namespace");
	/* A change of ids resets this. */
	return prctl(PR_SET_DUMPABLE, 0) < 0 ? fail_errno(err, "become non-dumpable") : 0;
}

int userns_rename_self(int proc_fd, uint32_t uid, uint32_t gid, bool groups_are_fixed, struct error *err)
{
	scoped_mem char *uid_map = xformat("%u %u 1", uid, geteuid());
	scoped_mem char *gid_map = xformat("%u %u 1", gid, getegid());

	if ((!groups_are_fixed && setgroups(0, NULL) < 0) || unshare(CLONE_NEWUSER) < 0 ||
	    procfs_write(proc_fd, "self/setgroups", "deny") < 0 ||
	    procfs_write(proc_fd, "self/uid_map", uid_map) < 0 ||
	    procfs_write(proc_fd, "self/gid_map", gid_map) < 0)
		return fail_errno(err, "make a user namespace");
	return prctl(PR_SET_DUMPABLE, 0) < 0 ? fail_errno(err, "become non-dumpable") : 0;
}

int userns_open(pid_t pid, struct error *err)
{
	scoped_mem char *path = xformat("/proc/%d/ns/user", pid);
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd < 0 ? fail_errno(err, "open %s", path) : fd;
}

int userns_make(struct id_mappings uids, struct id_mappings gids, struct error *err)
{
	scoped_fd int wait_end = -1;
	scoped_fd int release_end = -1;

	if (make_pipe(&wait_end, &release_end) < 0)
		return fail_errno(err, "make a pipe");

	pid_t pid = process_spawn(CLONE_NEWUSER, -1, err);

	if (pid < 0)
		return -1;
	if (pid == 0) {
		/* A namespace is made by a process. This one ends when we close the pipe, or die. */
		release_fd(&release_end);
		_exit(read(wait_end, &(char){ 0 }, 1) != 0);
	}
	int fd = userns_write_maps(pid, uids, gids, err) < 0 ? -1 : userns_open(pid, err);

	release_fd(&release_end);
	waitpid(pid, NULL, 0);
	return fd;
}
