#include "linux/held_calls.h"
#include "base/file.h"
#include "base/syscalls.h"

#include <endian.h>
#include <seccomp.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#define LOW_HALF (__BYTE_ORDER == __LITTLE_ENDIAN ? 0 : sizeof(uint32_t))

struct program LIST(struct sock_filter);

static void add(struct arena *arena, struct program *program, uint16_t code, size_t value,
		uint8_t skip_if_false)
{
	*list_add(arena, program) = (struct sock_filter){ code, 0, skip_if_false, (uint32_t)value };
}

static struct sock_fprog assemble(struct arena *arena, struct held_calls calls, bool can_hold)
{
	const uint16_t load = BPF_LD | BPF_W | BPF_ABS, equals = BPF_JMP | BPF_JEQ | BPF_K;
	struct program p = { 0 };

	for_each(call, calls) {
		uint8_t rest = call->bits ? 3 : 1;

		add(arena, &p, load, offsetof(struct seccomp_data, arch), 0);
		add(arena, &p, equals, seccomp_arch_native(), rest + 2);
		add(arena, &p, load, offsetof(struct seccomp_data, nr), 0);
		add(arena, &p, equals, call->number, rest);
		if (call->bits) {
			add(arena, &p, load,
			    offsetof(struct seccomp_data, args) + call->argument * sizeof(uint64_t) +
				    LOW_HALF,
			    0);
			add(arena, &p, BPF_JMP | BPF_JSET | BPF_K, call->bits, 1);
		}
		add(arena, &p, BPF_RET | BPF_K, can_hold ? SECCOMP_RET_USER_NOTIF : call->otherwise, 0);
	}
	add(arena, &p, BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0);
	return (struct sock_fprog){ (unsigned short)p.count, p.items };
}

struct seccomp_filter held_calls_filter(struct arena *arena, struct held_calls calls)
{
	return (struct seccomp_filter){
		.program = assemble(arena, calls, true),
		.without_listener = assemble(arena, calls, false),
		.flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW,
		.has_listener = true,
		.allows_sendmsg = true,
	};
}

int held_call_receive(int listener, struct seccomp_notif *call)
{
	*call = (struct seccomp_notif){ 0 };
	return ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, call);
}

bool held_call_is_waiting(int listener, const struct seccomp_notif *call)
{
	return ioctl(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) == 0;
}

int held_call_copy_fd(int listener, const struct seccomp_notif *call, int number)
{
	scoped_mem char *path = xformat("/proc/%u/status", call->pid);
	scoped_buffer struct buffer status = { 0 };
	/* The caller is a thread, and before Linux 6.9 only a process has a pidfd. */
	const char *line =
		read_file(AT_FDCWD, path, MIB, &status) < 0 ? NULL : strstr(status.data, "\nTgid:");
	scoped_fd int pidfd =
		line ? sys_pidfd_open((pid_t)strtol(after_prefix(line, "\nTgid:"), NULL, 10)) : -1;

	return pidfd >= 0 && held_call_is_waiting(listener, call)
		       ? (int)syscall(SYS_pidfd_getfd, pidfd, number, 0)
		       : -1;
}

void held_call_let_through(int listener, const struct seccomp_notif *call)
{
	ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND,
	      &(struct seccomp_notif_resp){ .id = call->id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE });
}

void held_call_answer(int listener, const struct seccomp_notif *call, int errnum)
{
	ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND,
	      &(struct seccomp_notif_resp){ .id = call->id, .error = -errnum });
}
