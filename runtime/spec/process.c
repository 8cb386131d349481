#include "spec/process.h"

#include <linux/capability.h>
#include <linux/sched.h>
#include <sys/resource.h>

#include "base/log.h"
#include "spec/checks.h"

// clang-format off
const struct word capability_words[] = {
	WORD(CAP_CHOWN), WORD(CAP_DAC_OVERRIDE), WORD(CAP_DAC_READ_SEARCH), WORD(CAP_FOWNER), WORD(CAP_FSETID),
	WORD(CAP_KILL), WORD(CAP_SETGID), WORD(CAP_SETUID), WORD(CAP_SETPCAP), WORD(CAP_LINUX_IMMUTABLE),
	WORD(CAP_NET_BIND_SERVICE), WORD(CAP_NET_BROADCAST), WORD(CAP_NET_ADMIN), WORD(CAP_NET_RAW),
	WORD(CAP_IPC_LOCK), WORD(CAP_IPC_OWNER), WORD(CAP_SYS_MODULE), WORD(CAP_SYS_RAWIO), WORD(CAP_SYS_CHROOT),
	WORD(CAP_SYS_PTRACE), WORD(CAP_SYS_PACCT), WORD(CAP_SYS_ADMIN), WORD(CAP_SYS_BOOT), WORD(CAP_SYS_NICE),
	WORD(CAP_SYS_RESOURCE), WORD(CAP_SYS_TIME), WORD(CAP_SYS_TTY_CONFIG), WORD(CAP_MKNOD), WORD(CAP_LEASE),
	WORD(CAP_AUDIT_WRITE), WORD(CAP_AUDIT_CONTROL), WORD(CAP_SETFCAP), WORD(CAP_MAC_OVERRIDE),
	WORD(CAP_MAC_ADMIN), WORD(CAP_SYSLOG), WORD(CAP_WAKE_ALARM), WORD(CAP_BLOCK_SUSPEND),
	WORD(CAP_AUDIT_READ), WORD(CAP_PERFMON), WORD(CAP_BPF), WORD(CAP_CHECKPOINT_RESTORE),
	{ 0 },
};

const struct word rlimit_words[] = {
	WORD(RLIMIT_AS), WORD(RLIMIT_CORE), WORD(RLIMIT_CPU), WORD(RLIMIT_DATA), WORD(RLIMIT_FSIZE),
	WORD(RLIMIT_LOCKS), WORD(RLIMIT_MEMLOCK), WORD(RLIMIT_MSGQUEUE), WORD(RLIMIT_NICE), WORD(RLIMIT_NOFILE),
	WORD(RLIMIT_NPROC), WORD(RLIMIT_RSS), WORD(RLIMIT_RTPRIO), WORD(RLIMIT_RTTIME), WORD(RLIMIT_SIGPENDING),
	WORD(RLIMIT_STACK),
	{ 0 },
};

static const struct word scheduler_policies[] = {
	{ "SCHED_OTHER", SCHED_NORMAL }, WORD(SCHED_FIFO), WORD(SCHED_RR), WORD(SCHED_BATCH), WORD(SCHED_IDLE),
	WORD(SCHED_DEADLINE),
	{ 0 },
};

static const struct word scheduler_flags[] = {
	WORD(SCHED_FLAG_RESET_ON_FORK), WORD(SCHED_FLAG_RECLAIM), WORD(SCHED_FLAG_DL_OVERRUN),
	WORD(SCHED_FLAG_KEEP_POLICY), WORD(SCHED_FLAG_KEEP_PARAMS), WORD(SCHED_FLAG_UTIL_CLAMP_MIN),
	WORD(SCHED_FLAG_UTIL_CLAMP_MAX),
	{ 0 },
};

static const struct word io_classes[] = {
	{ "IOPRIO_CLASS_RT", 1 }, { "IOPRIO_CLASS_BE", 2 }, { "IOPRIO_CLASS_IDLE", 3 },
	{ 0 },
};
// clang-format on

static int decode_capability_set(const struct json *node, void *value, struct error *err)
{
	struct strings names = { 0 };
	uint64_t set = 0;

	if (schema_decode(AS_STRINGS, node, &names, err) < 0)
		return -1;
	for_each(name, names) {
		const struct word *capability = word_find(capability_words, *name);

		/* Leaving one out grants less, so this is safe, and it is what the specification asks. */
		if (capability)
			set |= UINT64_C(1) << capability->value;
		else
			log_warning("ignoring the unknown capability %s", *name);
	}
	*(uint64_t *)value = set;
	return 0;
}

static const struct field capability_fields[] = {
	FIELD(capabilities, "bounding", bounding, AS_CUSTOM(uint64_t, decode_capability_set)),
	FIELD(capabilities, "effective", effective, AS_CUSTOM(uint64_t, decode_capability_set)),
	FIELD(capabilities, "permitted", permitted, AS_CUSTOM(uint64_t, decode_capability_set)),
	FIELD(capabilities, "inheritable", inheritable, AS_CUSTOM(uint64_t, decode_capability_set)),
	FIELD(capabilities, "ambient", ambient, AS_CUSTOM(uint64_t, decode_capability_set)),
	{ 0 },
};

static int check_capabilities(const struct json *node, void *value, struct error *err)
{
	const struct capabilities *sets = value;
	uint64_t unbacked = sets->effective & ~sets->permitted;

	for (const struct word *word = capability_words; word->name; word++)
		if ((sets->ambient & ~(sets->permitted & sets->inheritable)) >> word->value & 1)
			log_warning("can't raise ambient capability %s: it must be permitted and inheritable",
				    word->name);
	if (unbacked)
		return member_fail(node, "effective", err, "%s is not in the permitted set",
				   word_name(capability_words, (uint64_t)__builtin_ctzll(unbacked)));
	return 0;
}

static const struct field user_fields[] = {
	FIELD(user, "uid", uid, AS_ID),
	FIELD(user, "gid", gid, AS_ID),
	FIELD(user, "umask", umask, AS_OPTIONAL(AS_RANGE(uint32_t, 0, 0777))),
	FIELD(user, "additionalGids", groups, AS_LIST(AS_ID)),
	{ 0 },
};

static const struct field rlimit_fields[] = {
	REQUIRED(rlimit_spec, "type", resource, AS_WORD(uint32_t, rlimit_words)),
	FIELD(rlimit_spec, "soft", soft, AS_U64),
	FIELD(rlimit_spec, "hard", hard, AS_U64),
	{ 0 },
};

static int check_rlimit(const struct json *node, void *value, struct error *err)
{
	const struct rlimit_spec *limit = value;

	return limit->soft > limit->hard ? member_fail(node, "soft", err, "is above the hard limit") : 0;
}

static const struct field console_fields[] = {
	FIELD(console_size, "height", height, AS_RANGE(uint32_t, 0, UINT16_MAX)),
	FIELD(console_size, "width", width, AS_RANGE(uint32_t, 0, UINT16_MAX)),
	{ 0 },
};

static const struct field scheduler_fields[] = {
	REQUIRED(scheduler, "policy", policy, AS_WORD(uint32_t, scheduler_policies)),
	FIELD(scheduler, "nice", nice, AS_RANGE(int32_t, -20, 19)),
	FIELD(scheduler, "priority", priority, AS_RANGE(uint32_t, 0, 99)),
	FIELD(scheduler, "flags", flags, AS_WORD_SET(uint64_t, scheduler_flags)),
	FIELD(scheduler, "runtime", runtime, AS_U64),
	FIELD(scheduler, "deadline", deadline, AS_U64),
	FIELD(scheduler, "period", period, AS_U64),
	{ 0 },
};

static const struct field io_priority_fields[] = {
	REQUIRED(io_priority, "class", class, AS_WORD(uint32_t, io_classes)),
	FIELD(io_priority, "priority", level, AS_RANGE(uint32_t, 0, 7)),
	{ 0 },
};

static const struct field affinity_fields[] = {
	FIELD(cpu_affinity, "initial", initial, AS_ID_SET),
	FIELD(cpu_affinity, "final", final, AS_ID_SET),
	{ 0 },
};

static const struct field process_fields[] = {
	REQUIRED(process, "args", args, AS_STRINGS),
	REQUIRED(process, "cwd", cwd, AS_ABSOLUTE_PATH),
	FIELD(process, "env", env, AS_ENV),
	FIELD(process, "user", user, AS_OBJECT(struct user, user_fields, NULL)),
	FIELD(process, "terminal", terminal, AS_BOOL),
	FIELD(process, "consoleSize", console_size, AS_OBJECT(struct console_size, console_fields, NULL)),
	FIELD(process, "noNewPrivileges", no_new_privileges, AS_BOOL),
	FIELD(process, "capabilities", capabilities,
	      AS_OPTIONAL(AS_OBJECT(struct capabilities, capability_fields, check_capabilities))),
	FIELD(process, "rlimits", rlimits,
	      AS_LIST(AS_OBJECT(struct rlimit_spec, rlimit_fields, check_rlimit))),
	FIELD(process, "oomScoreAdj", oom_score_adj, AS_OPTIONAL(AS_RANGE(int32_t, -1000, 1000))),
	FIELD(process, "apparmorProfile", apparmor_profile, AS_STRING),
	FIELD(process, "selinuxLabel", selinux_label, AS_STRING),
	FIELD(process, "scheduler", scheduler,
	      AS_OPTIONAL(AS_OBJECT(struct scheduler, scheduler_fields, NULL))),
	FIELD(process, "ioPriority", io_priority,
	      AS_OPTIONAL(AS_OBJECT(struct io_priority, io_priority_fields, NULL))),
	FIELD(process, "execCPUAffinity", exec_affinity,
	      AS_OBJECT(struct cpu_affinity, affinity_fields, NULL)),
	{ 0 },
};

static int check_process(const struct json *node, void *value, struct error *err)
{
	const struct process *process = value;
	uint32_t seen = 0;

	if (process->args.count == 0 || is_empty(process->args.items[0]))
		return member_fail(node, "args", err, "must name a program");
	for_each(limit, process->rlimits) {
		if (seen & 1U << limit->resource)
			return member_fail(node, "rlimits", err, "%s is listed twice",
					   word_name(rlimit_words, limit->resource));
		seen |= 1U << limit->resource;
	}
	return 0;
}

const struct schema process_schema = OBJECT_SCHEMA(struct process, process_fields, check_process);
