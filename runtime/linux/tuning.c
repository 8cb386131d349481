#include "linux/tuning.h"

#include <sys/personality.h>
#include <sys/resource.h>

#include "base/syscalls.h"
#include "linux/procfs.h"

static int set_rlimit(uint32_t resource, struct rlimit limit, struct error *err)
{
	if (setrlimit((int)resource, &limit) < 0)
		return fail_errno(err, "process.rlimits: set %s", word_name(rlimit_words, resource));
	return 0;
}

int tuning_apply_early(int proc_fd, const struct process *process, struct error *err)
{
	if (process->oom_score_adj) {
		scoped_mem char *score = xformat("%d", *process->oom_score_adj);

		if (procfs_write(proc_fd, "self/oom_score_adj", score) < 0)
			return fail_errno(err, "process.oomScoreAdj: set it to %s", score);
	}
	for_each(wanted, process->rlimits) {
		struct rlimit now;

		if (getrlimit((int)wanted->resource, &now) == 0 && wanted->hard > now.rlim_max &&
		    set_rlimit(wanted->resource, (struct rlimit){ now.rlim_cur, wanted->hard }, err) < 0)
			return -1;
	}
	return 0;
}

int tuning_set_rlimits(const struct process *process, struct error *err)
{
	for_each(wanted, process->rlimits)
		if (set_rlimit(wanted->resource, (struct rlimit){ wanted->soft, wanted->hard }, err) < 0)
			return -1;
	return 0;
}

static long set_scheduler(const struct scheduler *scheduler)
{
	/* struct sched_attr, whose header clashes with the C library's. */
	struct {
		uint32_t size, policy;
		uint64_t flags;
		int32_t nice;
		uint32_t priority;
		uint64_t runtime, deadline, period;
	} attr = {
		sizeof(attr),	     scheduler->policy,	 scheduler->flags,    scheduler->nice,
		scheduler->priority, scheduler->runtime, scheduler->deadline, scheduler->period,
	};

	return syscall(SYS_sched_setattr, 0, &attr, 0);
}

static long set_io_priority(const struct io_priority *priority)
{
	const int for_process = 1, class_shift = 13;

	return syscall(SYS_ioprio_set, for_process, 0, priority->class << class_shift | priority->level);
}

static long set_memory_policy(const struct memory_policy *policy)
{
	struct id_set nodes = { 0 };

	if (policy->nodes)
		parse_id_set(policy->nodes, &nodes);
	return syscall(SYS_set_mempolicy, policy->mode | policy->flags, nodes.bits, 8 * sizeof(nodes.bits));
}

int tuning_apply(const struct spec *spec, const struct process *process, struct error *err)
{
	if (process->scheduler && set_scheduler(process->scheduler) < 0)
		return fail_errno(err, "process.scheduler");
	if (process->io_priority && set_io_priority(process->io_priority) < 0)
		return fail_errno(err, "process.ioPriority");
	if (spec->os.personality && personality(spec->os.personality->domain) < 0)
		return fail_errno(err, "linux.personality");
	if (spec->os.memory_policy && set_memory_policy(spec->os.memory_policy) < 0)
		return fail_errno(err, "linux.memoryPolicy");
	return 0;
}

int tuning_set_affinity(const char *cpus, struct error *err)
{
	struct id_set set;

	if (is_empty(cpus) || !parse_id_set(cpus, &set))
		memset(&set, 0xff, sizeof(set));
	if (syscall(SYS_sched_setaffinity, 0, sizeof(set.bits), set.bits) < 0)
		return fail_errno(err, "set the CPU affinity");
	return 0;
}
