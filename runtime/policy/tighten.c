#include "policy/tighten.h"

#include <linux/mount.h>
#include <linux/sched.h>
#include <sys/resource.h>

/* Below this the OOM killer would spare the process, and the memory limit would hang it instead. */
#define LOWEST_OOM_SCORE (-998)

static const char *const masked_paths[] = {
	"/proc/acpi",	       "/proc/asound",
	"/proc/kcore",	       "/proc/keys",
	"/proc/latency_stats", "/proc/sched_debug",
	"/proc/scsi",	       "/proc/timer_list",
	"/proc/timer_stats",   "/sys/firmware",
	"/proc/interrupts",    "/sys/devices/virtual/powercap",
	"/sys/fs/selinux",     NULL,
};

static const char *const readonly_paths[] = {
	"/proc/bus", "/proc/fs", "/proc/irq", "/proc/sys", "/proc/sysrq-trigger", NULL,
};

/* Written after the typed limits, so they would undo them. */
static const char *const reserved_cgroup_files[] = {
	"cpu.max", "cpu.max.burst", "memory.max", "pids.max", NULL,
};

int level_refuses(const struct level *level, const char *what, struct error *err)
{
	return fail_as(err, ERROR_REFUSED, "trust level %s refuses %s", level->name, what);
}

/* No key of the policy lets these through. */
static int refuse_feature(const struct level *level, const char *what, struct error *err)
{
	return fail_as(err, ERROR_REFUSED,
		       "trust level %s refuses %s: leave that out, or use the trust level oci", level->name,
		       what);
}

int tighten_check_namespaces(struct arena *arena, uint32_t own, const struct level *level, struct error *err)
{
	uint32_t needed = CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWUTS | (level->no_network ? CLONE_NEWNET : 0);

	for (const struct word *type = namespace_words; type->name && is_sandbox(level); type++)
		if (type->value & needed & ~own)
			return refuse_feature(
				level, arena_format(arena, "the host's %s namespace", type->name), err);
	return 0;
}

static void cap_rlimit(struct arena *arena, struct process *process, uint32_t resource, uint64_t most)
{
	for_each(limit, process->rlimits) {
		if (limit->resource == resource) {
			limit->soft = limit->soft < most ? limit->soft : most;
			limit->hard = limit->hard < most ? limit->hard : most;
			return;
		}
	}
	*list_add(arena, &process->rlimits) = (struct rlimit_spec){ resource, most, most };
}

static void replace_root(struct arena *arena, struct user *user)
{
	struct ids groups = { 0 };

	if (user->uid != 0)
		return;
	user->uid = user->gid = SANDBOX_ID;
	user->stands_for_root = true;
	for_each(group, user->groups)
		if (*group != 0)
			*list_add(arena, &groups) = *group;
	user->groups = groups;
}

static struct capabilities *kept_capabilities(struct arena *arena, const struct capabilities *asked,
					      uint64_t most)
{
	struct capabilities *kept = arena_alloc(arena, sizeof(*kept));

	if (asked)
		*kept = (struct capabilities){ asked->bounding & most, asked->effective & most,
					       asked->permitted & most, asked->inheritable & most,
					       asked->ambient & most };
	return kept;
}

int tighten_process(struct arena *arena, struct process *process, const struct level *level,
		    struct error *err)
{
	uint32_t policy = process->scheduler ? process->scheduler->policy : SCHED_NORMAL;

	if (!is_sandbox(level))
		return 0;
	if (policy == SCHED_FIFO || policy == SCHED_RR || policy == SCHED_DEADLINE)
		return refuse_feature(level, "a real-time process.scheduler, which escapes the CPU limit",
				      err);
	process->capabilities = kept_capabilities(arena, process->capabilities, level->capabilities);
	process->no_new_privileges |= level->no_new_privileges;
	if (process->oom_score_adj && *process->oom_score_adj < LOWEST_OOM_SCORE)
		process->oom_score_adj = arena_value(arena, int32_t, LOWEST_OOM_SCORE);
	if (level->replaces_root)
		replace_root(arena, &process->user);
	cap_rlimit(arena, process, RLIMIT_FSIZE, level->limits.file_size);
	cap_rlimit(arena, process, RLIMIT_RTPRIO, 0);
	return 0;
}

static int64_t capped(int64_t configured, uint64_t most)
{
	return (int64_t)tighter(configured > 0 ? (uint64_t)configured : 0, most);
}

static void cap_memory(struct arena *arena, struct memory_limits *memory, uint64_t most)
{
	memory->limit = memory->swap = capped(memory->limit, most);
	memory->swappiness = arena_value(arena, uint64_t, 0);
}

static void cap_cpu(struct cpu_limits *cpu, uint64_t millicpus)
{
	cpu->period = cpu->period ? cpu->period : DEFAULT_CPU_PERIOD;
	cpu->quota = capped(cpu->quota, millicpus * cpu->period / 1000);
}

static void cap_pids(struct arena *arena, struct pids_limits *pids, uint64_t most)
{
	if (!pids->limit || *pids->limit != 0)
		pids->limit = arena_value(arena, int64_t, capped(pids->limit ? *pids->limit : 0, most));
}

int tighten_update(struct arena *arena, struct resources *resources, const struct level *level,
		   struct error *err)
{
	if (!is_sandbox(level))
		return 0;
	for_each(file, resources->unified) {
		/* A kubelet sets this for every container. */
		if (same(file->key, "memory.swap.max"))
			file->value = "0";
		if (strings_contain(reserved_cgroup_files, file->key))
			return refuse_feature(
				level, arena_format(arena, "%s in linux.resources.unified", file->key), err);
	}
	resources->memory.disable_oom_killer = false;
	resources->memory.swap = 0;
	resources->memory.swappiness = NULL;
	resources->cpu.burst = NULL;
	resources->cpu.realtime_runtime = 0;
	if (resources->memory.limit)
		cap_memory(arena, &resources->memory, level->limits.memory);
	if (resources->cpu.quota || resources->cpu.period)
		cap_cpu(&resources->cpu, level->limits.millicpus);
	if (resources->pids.limit)
		cap_pids(arena, &resources->pids, level->limits.pids);
	return 0;
}

static int tighten_resources(struct arena *arena, struct resources *resources, const struct level *level,
			     struct error *err)
{
	cap_memory(arena, &resources->memory, level->limits.memory);
	cap_cpu(&resources->cpu, level->limits.millicpus);
	cap_pids(arena, &resources->pids, level->limits.pids);
	return tighten_update(arena, resources, level, err);
}

static void add_missing(struct arena *arena, struct strings *list, const char *const *wanted)
{
	for (; *wanted; wanted++)
		add_once(arena, list, *wanted);
}

/* Root needs no capability to write these, and could lift its own limits or set the host's sysctls. */
static bool holds_kernel_settings(const struct mount *mount)
{
	return mount_makes(mount, "sysfs") || mount_makes(mount, "cgroup") || mount_makes(mount, "cgroup2") ||
	       (mount_makes(mount, "proc") && !same(mount->destination, "/proc"));
}

static void tighten_mount(struct mount *mount, const struct level *level)
{
	if (mount_makes(mount, "tmpfs"))
		mount->size = tighter(mount->size, level->limits.file_size);
	if (holds_kernel_settings(mount))
		mount->top.set |= MOUNT_ATTR_RDONLY;
	/* `rrw` comes after `ro`, and a remount can reach any earlier mount through a symlink. */
	if (mount_is_read_only(mount) || (mount->kind & MOUNT_REMOUNT)) {
		mount->top.clear &= ~(uint64_t)MOUNT_ATTR_RDONLY;
		mount->tree.clear &= ~(uint64_t)MOUNT_ATTR_RDONLY;
	}
}

static void tighten_filesystem(struct arena *arena, struct spec *spec, const struct level *level)
{
	spec->root_was_writable |= level->read_only_root && !spec->root.readonly;
	spec->root.readonly |= level->read_only_root;
	add_missing(arena, &spec->os.masked_paths, masked_paths);
	add_missing(arena, &spec->os.readonly_paths, readonly_paths);
	for_each(mount, spec->mounts)
		tighten_mount(mount, level);
}

static bool allows_every_device(struct device_rules rules)
{
	const struct device_rule *last = rules.count > 0 ? &rules.items[rules.count - 1] : NULL;

	return last && last->allow && last->type == DEVICE_ANY_TYPE && last->major == ANY_DEVICE;
}

int tighten_spec(struct arena *arena, struct spec *spec, const struct level *level, struct error *err)
{
	if (!is_sandbox(level))
		return 0;
	if (spec->os.devices.count > 0 && allows_every_device(spec->os.resources.devices))
		return refuse_feature(level, "a privileged config, with every device of the host's", err);
	if (spec->os.devices.count > 0)
		return refuse_feature(
			level, arena_format(arena, "the added device %s", spec->os.devices.items->path), err);
	if (spec->os.net_devices.count > 0)
		return refuse_feature(
			level, "linux.netDevices, which would give it an interface of the host's", err);
	if (spec->os.seccomp && seccomp_notifies(spec->os.seccomp))
		return refuse_feature(level, "SCMP_ACT_NOTIFY, whose agent acts for it from outside", err);
	spec->basic_devices_only = true;
	spec->isolate_network = level->no_network;
	tighten_filesystem(arena, spec, level);
	if (tighten_process(arena, spec->process, level, err) < 0 ||
	    tighten_resources(arena, &spec->os.resources, level, err) < 0)
		return -1;
	if (level->strict_seccomp && !spec->extra_seccomp)
		return seccomp_builtin(arena, "strict", &spec->extra_seccomp, err);
	if (!level->strict_seccomp && !spec->os.seccomp)
		return seccomp_builtin(arena, "default", &spec->os.seccomp, err);
	return 0;
}
