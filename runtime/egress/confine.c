#include "egress/confine.h"

#include <fcntl.h>
#include <grp.h>
#include <libgen.h>
#include <sched.h>
#include <seccomp.h>
#include <stdlib.h>
#include <sys/capability.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "linux/landlock.h"
#include "linux/userns.h"

/* No account of the host, and just below those of sandboxes. */
#define GATE_ID 0x6fffffffU
#define NOBODY_ID 65534U

/* The resolver's settings and modules, and certificates that are looked up by hash. */
#define READABLE_PATHS "/etc:/usr:/lib:/lib64"

// clang-format off
static const char *const free_calls[] = {
	"accept4", "connect", "getsockname", "getpeername", "getsockopt", "setsockopt", "shutdown",
	"read", "write", "pread64", "recvfrom", "recvmsg", "sendto", "sendmsg", "sendmmsg", "poll", "ppoll",
	"close", "lseek", "fstat", "newfstatat", "stat", "statx",
	"brk", "mmap", "mprotect", "mremap", "munmap", "madvise",
	"futex", "rseq", "set_robust_list", "sched_getaffinity", "sched_yield", "gettid", "getpid",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall", "exit", "exit_group",
	"clock_gettime", "clock_nanosleep", "gettimeofday", "time", "getrandom", "uname",
	"getuid", "geteuid", "getgid", "getegid",
};
// clang-format on

/* No Unix socket can be made but a connected pair: one could reach the user's session bus. */
static const struct limited_call {
	const char *name;
	unsigned argument;
	uint64_t mask, value;
} limited_calls[] = {
	{ "socket", 0, UINT32_MAX, AF_INET },
	{ "socket", 0, UINT32_MAX, AF_INET6 },
	{ "socketpair", 1, UINT32_MAX, SOCK_SEQPACKET | SOCK_CLOEXEC },
	{ "openat", 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY },
	{ "clone", 0, CLONE_THREAD, CLONE_THREAD },
	{ "fcntl", 1, UINT32_MAX, F_SETFL },
	{ "ioctl", 1, UINT32_MAX, FIONREAD },
};

static bool become(uid_t id)
{
	return setresgid(id, id, id) == 0 && setresuid(id, id, id) == 0;
}

static int drop_privileges(struct error *err)
{
	/* The root of a user namespace may have no other id, and is then an ordinary user of the host. */
	if (geteuid() == 0 && (setgroups(0, NULL) < 0 || !(become(GATE_ID) || become(NOBODY_ID))) &&
	    is_host_root())
		return fail_errno(err, "give up root");

	cap_t none = cap_init();
	int result = cap_set_proc(none);

	cap_free(none);
	if (result < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || prctl(PR_SET_DUMPABLE, 0) < 0)
		return fail_errno(err, "give up privileges");
	return 0;
}

static int limit_files(struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	const char *certificates = getenv("SSL_CERT_DIR");
	struct strings paths = split(
		&arena, arena_format(&arena, READABLE_PATHS ":%s", certificates ? certificates : ""), ":");
	scoped_mem char *resolver = realpath("/etc/resolv.conf", NULL);

	/* Its directory, as the file is replaced whenever the host's network changes. */
	if (resolver)
		*list_add(&arena, &paths) = dirname(resolver);
	return landlock_limit_reading(paths, err);
}

static int limit_calls(struct error *err)
{
	/* The C library takes ENOSYS as a reason to try an older call. */
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));

	/* A rule that this architecture has no call for fails, and so allows nothing. */
	for_each_row(name, free_calls)
		seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(*name), 0);
	for_each_row(call, limited_calls)
		seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(call->name), 1,
				 SCMP_CMP(call->argument, SCMP_CMP_MASKED_EQ, call->mask, call->value));
	errno = -seccomp_load(filter);

	int result = errno ? fail_errno(err, "load its seccomp filter") : 0;

	seccomp_release(filter);
	return result;
}

int confine(struct error *err)
{
	return drop_privileges(err) < 0 || limit_files(err) < 0 ? -1 : limit_calls(err);
}
