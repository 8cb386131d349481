/*
 * The kernel's own share of the benchmark's container, which no runtime can go below. This makes the calls
 * that the config dictates, on cgroup v1 or hybrid, and has no parsing, state, checks or log. It confines
 * nothing safely: it trusts every path.
 *
 * usage: floor ROOTFS FILTER PROGRAM ID
 */
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>

#include "base/file.h"
#include "base/syscalls.h"
#include "base/text.h"

#define CGROUPS "/sys/fs/cgroup"
#define INERT (MS_NOSUID | MS_NOEXEC | MS_NODEV)
#define CAPABILITIES (1U << CAP_AUDIT_WRITE | 1U << CAP_KILL | 1U << CAP_NET_BIND_SERVICE)

static const struct {
	const char *hierarchy, *file, *value;
} limits[] = {
	{ "memory", "memory.limit_in_bytes", "1073741824" },
	{ "pids", "pids.max", "100" },
	{ "cpu", "cpu.cfs_quota_us", "200000" },
	{ "devices", "devices.deny", "a" },
	{ "devices", "devices.allow", "c 1:* rwm" },
	{ "devices", "devices.allow", "c 5:* rwm" },
};

static const struct {
	const char *path, *type;
	unsigned long flags;
	const char *data;
} filesystems[] = {
	{ "proc", "proc" },
	{ "dev", "tmpfs", MS_NOSUID, "mode=755,size=64m" },
	{ "dev/pts", "devpts", MS_NOSUID | MS_NOEXEC, "newinstance,ptmxmode=0666,mode=0620,gid=5" },
	{ "dev/shm", "tmpfs", INERT, "mode=1777,size=64m" },
	{ "dev/mqueue", "mqueue", INERT },
	{ "sys", "sysfs", INERT | MS_RDONLY },
	{ "sys/fs/cgroup", "tmpfs", INERT, "mode=755" },
};

static const struct {
	const char *path;
	unsigned major, minor;
} devices[] = { { "dev/null", 1, 3 },	{ "dev/zero", 1, 5 },	 { "dev/full", 1, 7 },
		{ "dev/random", 1, 8 }, { "dev/urandom", 1, 9 }, { "dev/tty", 5, 0 } };

static const char *const read_only_paths[] = { "proc/bus", "proc/fs", "proc/irq", "proc/sys",
					       "proc/sysrq-trigger" };
static const char *const masked_paths[] = { "proc/acpi",   "proc/asound",	 "proc/kcore",
					    "proc/keys",   "proc/latency_stats", "proc/sched_debug",
					    "proc/scsi",   "proc/timer_list",	 "proc/timer_stats",
					    "sys/firmware" };

struct job {
	struct arena arena;
	const char *rootfs, *program, *id;
	struct strings hierarchies;
	struct buffer filter;
};

#define must(call) check(call, #call)

static int check(long result, const char *call)
{
	if (result >= 0)
		return (int)result;
	perror(call);
	_exit(1);
}

static long attach(const char *source, const char *path, const char *type, unsigned long flags,
		   const char *data)
{
	return syscall(SYS_mount, source, path, type, flags, data);
}

static void bind_read_only(const char *source, const char *path)
{
	if (attach(source, path, NULL, MS_BIND | MS_REC, NULL) == 0)
		must(attach(NULL, path, NULL, MS_BIND | MS_REMOUNT | MS_RDONLY, NULL));
}

static const char *cgroup_path(struct job *job, const char *hierarchy, const char *file)
{
	return arena_format(&job->arena, CGROUPS "/%s/%s/%s", hierarchy, job->id, file);
}

static void put(const char *path, const char *text)
{
	scoped_fd int fd = must(open(path, O_WRONLY | O_CLOEXEC));

	must(write_all(fd, text, strlen(text)));
}

static void make_cgroups(struct job *job)
{
	const char *const inherited[] = { "cpuset.cpus", "cpuset.mems" };
	scoped_fd int fd = must(open_directory(AT_FDCWD, CGROUPS));

	must(list_directory(&job->arena, fd, DT_DIR, &job->hierarchies));
	for_each(name, job->hierarchies)
		must(mkdir(cgroup_path(job, *name, ""), 0755));
	for_each_row(file, inherited) {
		scoped_buffer struct buffer text = { 0 };

		if (read_file(fd, arena_format(&job->arena, "cpuset/%s", *file), BUFSIZ, &text) == 0)
			put(cgroup_path(job, "cpuset", *file), text.data);
	}
	for_each_row(limit, limits)
		put(cgroup_path(job, limit->hierarchy, limit->file), limit->value);
}

static void build_root(struct job *job)
{
	must(attach(NULL, "/", NULL, MS_SLAVE | MS_REC, NULL));
	must(attach(job->rootfs, job->rootfs, NULL, MS_BIND | MS_REC, NULL));
	must(chdir(job->rootfs));
	for_each_row(row, filesystems) {
		mkdir(row->path, 0755);
		must(attach(row->type, row->path, row->type, row->flags, row->data));
	}
	for_each(name, job->hierarchies) {
		const char *view = arena_format(&job->arena, "." CGROUPS "/%s", *name);

		if (!same(*name, "unified") && mkdir(view, 0755) == 0)
			bind_read_only(cgroup_path(job, *name, ""), view);
	}
	for_each_row(device, devices)
		must(mknod(device->path, S_IFCHR | 0666, makedev(device->major, device->minor)));
	must(sys_pivot_root(".", "."));
	must(sys_umount("."));
	for_each_row(path, read_only_paths)
		bind_read_only(*path, *path);
	for_each_row(path, masked_paths)
		if (attach("dev/null", *path, NULL, MS_BIND, NULL) < 0 && errno == ENOTDIR)
			must(attach("tmpfs", *path, "tmpfs", MS_RDONLY, NULL));
	must(attach(NULL, "/", NULL, MS_BIND | MS_REMOUNT | MS_RDONLY, NULL));
}

static void drop_privileges(const struct job *job)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[2] = { { .effective = CAPABILITIES, .permitted = CAPABILITIES } };
	struct sock_fprog filter = { (unsigned short)(job->filter.length / sizeof(struct sock_filter)),
				     (void *)job->filter.data };

	must(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 1024, 1024 }));
	for (unsigned long capability = 0; capability <= CAP_LAST_CAP; capability++)
		if (!(CAPABILITIES & 1ULL << capability))
			must(prctl(PR_CAPBSET_DROP, capability));
	must(syscall(SYS_capset, &header, sets));
	must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter));
}

static void become_container(struct job *job)
{
	struct ifreq loopback = { .ifr_name = "lo", .ifr_flags = IFF_UP };

	for_each(name, job->hierarchies)
		if (!same(*name, "unified"))
			put(cgroup_path(job, *name, "tasks"), "0");
	must(ioctl(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), SIOCSIFFLAGS, &loopback));
	build_root(job);
	drop_privileges(job);
	must(execle(job->program, job->program, NULL, (char *[]){ NULL }));
}

int main(int argc, char **argv)
{
	if (argc != 5)
		return 2;
	struct job job = { .rootfs = argv[1], .program = argv[3], .id = argv[4] };
	struct clone_args how = {
		.flags = CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWNS,
		.exit_signal = SIGCHLD,
	};
	int status;

	must(read_file(AT_FDCWD, argv[2], BPF_MAXINSNS * sizeof(struct sock_filter), &job.filter));
	make_cgroups(&job);
	if (strings_contain(job.hierarchies.items, "unified")) {
		how.flags |= CLONE_INTO_CGROUP;
		how.cgroup = (unsigned)must(open_directory(AT_FDCWD, cgroup_path(&job, "unified", "")));
	}
	if (must(sys_clone3(&how)) == 0)
		become_container(&job);
	must(wait(&status));
	for_each(name, job.hierarchies)
		must(rmdir(cgroup_path(&job, *name, "")));
	return status != 0;
}
