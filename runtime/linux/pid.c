#include "linux/pid.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/syscalls.h"
#include "linux/process_stat.h"

#define BY_PIDFD ((idtype_t)3) /* P_PIDFD */

static const struct field id_fields[] = {
	FIELD(process_id, "pid", pid, AS_RANGE(uint32_t, 0, INT32_MAX)),
	FIELD(process_id, "start_time", start_time, AS_U64),
	{ 0 },
};

const struct schema process_id_schema = OBJECT_SCHEMA(struct process_id, id_fields, NULL);

int process_identify(pid_t pid, struct process_id *id, struct error *err)
{
	struct process_stat stat;

	if (read_process_stat((uint32_t)pid, &stat) < 0)
		return fail_errno(err, "read the start time of process %d", pid);
	*id = (struct process_id){ (uint32_t)pid, stat.start_time };
	return 0;
}

int process_open(struct process_id id, int *pidfd, struct error *err)
{
	struct process_stat stat;

	*pidfd = -1;
	if (id.pid == 0)
		return 0;
	/* Open first and compare after: the other order leaves a moment for the pid to be reused. */
	scoped_fd int fd = sys_pidfd_open((pid_t)id.pid);

	if (fd < 0 || read_process_stat(id.pid, &stat) < 0) {
		if (errno == ESRCH || errno == ENOENT || (fd < 0 && errno == EINVAL))
			return 0;
		return fail_errno(err, "open process %u", id.pid);
	}
	if (stat.start_time == id.start_time)
		*pidfd = take_fd(&fd);
	return 0;
}

bool process_is_alive(int pidfd)
{
	return pidfd >= 0 && !wait_readable(pidfd, 0);
}

bool process_is_stopped(int pidfd)
{
	siginfo_t info = { 0 };

	return waitid(BY_PIDFD, (id_t)pidfd, &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

pid_t process_number(int pidfd, struct error *err)
{
	scoped_mem char *path = xformat("/proc/self/fdinfo/%d", pidfd);
	scoped_buffer struct buffer text = { 0 };
	const char *line = read_file(AT_FDCWD, path, MIB, &text) < 0 ? NULL : strstr(text.data, "\nPid:");
	long pid = line ? strtol(after_prefix(line, "\nPid:"), NULL, 10) : -1;

	return pid > 0 ? (pid_t)pid : fail(err, "%s names no living process", path);
}

struct exit_status process_reap(int pidfd)
{
	siginfo_t info = { 0 };

	if (TEMP_FAILURE_RETRY(waitid(BY_PIDFD, (id_t)pidfd, &info, WEXITED)) < 0)
		return EXIT_UNKNOWN;
	if (info.si_code == CLD_EXITED)
		return (struct exit_status){ .code = info.si_status, .signal = -1 };
	return (struct exit_status){ .code = -1, .signal = info.si_status };
}

void process_dismiss(int *pidfd)
{
	if (*pidfd < 0)
		return;
	sys_pidfd_send_signal(*pidfd, SIGKILL);
	process_reap(*pidfd);
	release_fd(pidfd);
}

/* PIDFD_GET_INFO, which is newer than the headers that we build with. */
struct pidfd_facts {
	uint64_t mask, cgroup_id;
	uint32_t ids[11];
	int32_t wait_status;
};
#define GET_PIDFD_FACTS _IOWR(0xff, 11, struct pidfd_facts)
#define FACT_EXIT 8

struct exit_status process_learn_status(struct process_id id, int pidfd)
{
	struct pidfd_facts facts = { .mask = FACT_EXIT };
	struct process_stat stat;

	/* To an unprivileged reader the kernel may show 0 in place of the status. */
	if (geteuid() == 0 && read_process_stat(id.pid, &stat) == 0 && stat.start_time == id.start_time &&
	    (stat.state == 'Z' || stat.state == 'X'))
		return exit_status_from_wait((int)stat.wait_status);
	if (ioctl(pidfd, GET_PIDFD_FACTS, &facts) == 0 && (facts.mask & FACT_EXIT))
		return exit_status_from_wait(facts.wait_status);
	return EXIT_UNKNOWN;
}

pid_t process_spawn(uint64_t flags, int cgroup_fd, struct error *err)
{
	struct clone_args args = {
		.flags = flags | (cgroup_fd >= 0 ? CLONE_INTO_CGROUP : 0),
		/* A sibling takes its exit signal from us. */
		.exit_signal = flags & CLONE_PARENT ? 0 : SIGCHLD,
		.cgroup = cgroup_fd >= 0 ? (unsigned)cgroup_fd : 0,
	};
	pid_t pid = sys_clone3(&args);

	return pid < 0 ? fail_errno(err, "start the container's process (clone3)") : pid;
}

int boot_id(struct arena *arena, const char **id, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	*id = "";
	if (read_file(AT_FDCWD, "/proc/sys/kernel/random/boot_id", KIB, &text) == 0)
		*id = text_before(arena, text.data, "\n");
	/* A passing failure must not look like a reboot, or a running container would be forgotten. */
	else if (errno != ENOENT && errno != EACCES)
		return fail_errno(err, "read the boot id");
	return 0;
}
