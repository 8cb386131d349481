#include "porter/refused_calls.h"

#include <seccomp.h>

#include "task/ledger.h"

// clang-format off
static const char *const probes[] = {
	"mbind", "set_mempolicy", "migrate_pages", "move_pages", /* OpenBLAS, libnuma and the JVM place memory */
	"name_to_handle_at", "statmount", "listmount",           /* systemd's library and util-linux look at mounts */
	"add_key", "keyctl", "request_key",                      /* Kerberos and PAM */
	"getxattrat", "listxattrat", "cachestat", "kcmp",        /* each has an older way */
	"adjtimex", "clock_adjtime",                             /* asking whether the clock is set */
	"io_setup", "vmsplice", "process_madvise",               /* quicker ways, where they are there */
	NULL,
};
/* Engines' own profiles refuse these, and programs fail for want of them. */
static const char *const telling_calls[] = {
	"bpf", "chroot", "clock_settime", "mount", "perf_event_open", "pivot_root", "process_vm_readv", "ptrace",
	"sethostname", "setns", "umount2", "unshare", "userfaultfd",
};
// clang-format on

#define FOR_DEBUGGERS "A debugger needs the trust level trusted"

static const char *next_step(const char *name)
{
	if (same(name, "ptrace"))
		return FOR_DEBUGGERS ". For AddressSanitizer, set ASAN_OPTIONS=detect_leaks=0";
	if (after_prefix(name, "process_vm_"))
		return FOR_DEBUGGERS;
	if (strstr(name, "chmod"))
		return "Leave out the set-user-ID and set-group-ID bits";
	if (same(name, "clone") || same(name, "unshare"))
		return "Turn off the program's own sandbox, as with --no-sandbox";
	return "Do without it: trying again will not help";
}

void refused_call_note(const struct container *c, const struct task *task, const struct seccomp_notif *call)
{
	scoped_arena struct arena arena = { 0 };
	scoped_mem char *known = seccomp_syscall_resolve_num_arch(call->data.arch, call->data.nr);
	const char *name = known ? known : arena_format(&arena, "%d", call->data.nr);

	if (strings_contain(probes, name))
		return;
	ledger_add(&arena, c->dir_fd, task,
		   (struct ledger_entry){
			   arena_format(&arena, "syscall:%s", name),
			   arena_format(
				   &arena,
				   "trust level %s does not allow the system call %s that the code made. %s.",
				   c->level.name, name, next_step(name)),
			   .only_on_failure = true,
		   });
}

static bool only_refuses(uint32_t action)
{
	return (action & SECCOMP_RET_ACTION_FULL) == SECCOMP_RET_ERRNO;
}

/* Whether every action that the profile may take on the call passes the test. */
static bool always(const struct seccomp_profile *profile, const char *name, bool (*test)(uint32_t action))
{
	for_each(rule, profile->rules)
		if (strings_contain(rule->names.items, name) && !test(rule->action))
			return false;
	return test(profile->default_action);
}

/* A config that kills for a call, or logs it, still does. */
static bool does_no_more(uint32_t action)
{
	return action == SECCOMP_RET_ALLOW || only_refuses(action);
}

void refused_calls_leave_to(struct arena *arena, const struct seccomp_profile *ours,
			    const struct seccomp_profile *config, struct seccomp_filter *filter)
{
	struct held_calls calls = { 0 };

	for_each_row(name, telling_calls)
		if (always(ours, *name, only_refuses) && always(config, *name, does_no_more))
			*list_add(arena, &calls) =
				(struct held_call){ (uint32_t)seccomp_syscall_resolve_name(*name),
						    .otherwise = SECCOMP_RET_ALLOW };
	struct sock_fprog longer = held_calls_filter(arena, calls, filter).without_listener;

	if (longer.len <= BPF_MAXINSNS)
		filter->program = longer;
}
