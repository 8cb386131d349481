#include "sandbox/machine.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/sysinfo.h>

#include "base/file.h"
#include "base/path.h"
#include "cgroup/driver.h"
#include "linux/rootfs.h"

#define CPU_DIRECTORY "/sys/devices/system/cpu"
#define CLAIMS_FILE "cpus.lock"
#define MAX_CPUS 8192
#define STAT_COLUMNS 10

const char *const machine_proc_files[] = { "cpuinfo", "meminfo", "stat", NULL };

/* As many as the kernel can have. */
struct cpu_mask {
	cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

/* A CPU's first sandbox locks its byte in the first round, its second one in the next, and so on. */
static bool claim_cpu(int claims_fd, unsigned cpu, off_t round)
{
	struct flock lock = { .l_type = F_WRLCK, .l_start = round * MAX_CPUS + cpu, .l_len = 1 };

	return fcntl(claims_fd, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES);
}

/* Those with the fewest sandboxes, from ours on, which the scheduler found idle. */
static struct cpu_mask choose_cpus(int claims_fd, struct cpu_mask free, int count)
{
	struct cpu_mask chosen = { 0 };
	unsigned ours = (unsigned)sched_getcpu();

	for (off_t round = 0; count > 0; round++)
		for (unsigned step = 0; step < MAX_CPUS && count > 0; step++) {
			unsigned cpu = (ours + step) % MAX_CPUS;

			if (!CPU_ISSET_S(cpu, sizeof(free), free.sets) || !claim_cpu(claims_fd, cpu, round))
				continue;
			CPU_CLR_S(cpu, sizeof(free), free.sets);
			CPU_SET_S(cpu, sizeof(chosen), chosen.sets);
			count--;
		}
	return chosen;
}

static void list_cpus(struct arena *arena, struct machine *machine, const struct cpu_mask *mask)
{
	for (unsigned cpu = 0; cpu < MAX_CPUS; cpu++)
		if (CPU_ISSET_S(cpu, sizeof(*mask), mask->sets))
			*list_add(arena, &machine->cpus) = cpu;
}

static int set_affinity(struct machine *machine, const struct container *c, pid_t pid, struct fds *held,
			struct error *err)
{
	uint64_t wanted = (c->level.limits.millicpus + 999) / 1000;
	struct cpu_mask mask = { 0 };

	if (sched_getaffinity(pid, sizeof(mask), mask.sets) < 0)
		return fail_errno(err, "read the sandbox's CPU affinity");
	if (wanted > 0 && wanted < (uint64_t)CPU_COUNT_S(sizeof(mask), mask.sets)) {
		scoped_fd int cache_fd = container_open_cache(c);
		int claims_fd = openat(cache_fd, CLAIMS_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

		*list_add(c->arena, held) = claims_fd;
		mask = choose_cpus(claims_fd, mask, (int)wanted);
		if (sched_setaffinity(pid, sizeof(mask), mask.sets) < 0)
			return fail_errno(err, "set the sandbox's CPU affinity");
	}
	list_cpus(c->arena, machine, &mask);
	return 0;
}

/* As "0-1,4". */
static const char *format_list(struct arena *arena, const unsigned *cpus, size_t count)
{
	struct strings ranges = { 0 };

	for (size_t first = 0, last = 0; first < count; first = ++last) {
		while (last + 1 < count && cpus[last + 1] == cpus[last] + 1)
			last++;
		*list_add(arena, &ranges) = first == last
						    ? arena_format(arena, "%u", cpus[first])
						    : arena_format(arena, "%u-%u", cpus[first], cpus[last]);
	}
	return join(arena, ranges, ",");
}

const char *machine_recall(struct machine *machine, const struct container *c)
{
	struct cpu_mask mask = { 0 };

	if (sched_getaffinity((pid_t)c->state.init.pid, sizeof(mask), mask.sets) < 0)
		return NULL;
	machine->has_files = true;
	list_cpus(c->arena, machine, &mask);
	return format_list(c->arena, machine->cpus.items, machine->cpus.count);
}

/* As "00000001,00000003". */
static const char *format_mask(struct arena *arena, const unsigned *cpus, size_t count)
{
	struct strings words = { 0 };

	for (unsigned word = cpus[count - 1] / 32 + 1; word-- > 0;) {
		uint32_t bits = 0;

		for (; count > 0 && cpus[count - 1] / 32 == word; count--)
			bits |= UINT32_C(1) << cpus[count - 1] % 32;
		*list_add(arena, &words) = arena_format(arena, "%08" PRIx32, bits);
	}
	return join(arena, words, ",");
}

static int write_values(struct arena *arena, int root_fd, const char *directory, const struct pair *values,
			struct error *err)
{
	scoped_fd int fd = rootfs_make_path(root_fd, directory, PATH_DIRECTORY, err);

	for (; fd >= 0 && values->key; values++) {
		const char *line = arena_format(arena, "%s\n", values->value);

		if (create_file(fd, values->key, 0444, line, strlen(line)) < 0 && errno != EEXIST)
			return fail_errno(err, "create %s/%s in the sandbox", directory, values->key);
	}
	return fd < 0 ? -1 : 0;
}

/* Each CPU keeps its number on the host, which getcpu() gives, and is a core of one package. */
static int write_sys(struct arena *arena, const struct machine *machine, int root_fd, struct error *err)
{
	const char *all = format_list(arena, machine->cpus.items, machine->cpus.count);
	const char *package = format_mask(arena, machine->cpus.items, machine->cpus.count);
	scoped_buffer struct buffer possible = { 0 };

	/* Allocators index arrays of that size by getcpu(), and a program may widen its affinity. */
	if (read_file(AT_FDCWD, CPU_DIRECTORY "/possible", KIB, &possible) < 0 || possible.length == 0)
		buffer_add_text(&possible, all);
	const struct pair lists[] = { { "online", all },
				      { "present", all },
				      { "possible", text_before(arena, possible.data, "\n") },
				      { 0 } };

	if (write_values(arena, root_fd, CPU_DIRECTORY, lists, err) < 0)
		return -1;
	for_each(cpu, machine->cpus) {
		const struct pair topology[] = {
			{ "core_id", format_list(arena, cpu, 1) },
			{ "physical_package_id", "0" },
			{ "thread_siblings", format_mask(arena, cpu, 1) },
			{ "thread_siblings_list", format_list(arena, cpu, 1) },
			{ "core_siblings", package },
			{ 0 },
		};

		if (write_values(arena, root_fd, arena_format(arena, CPU_DIRECTORY "/cpu%u/topology", *cpu),
				 topology, err) < 0)
			return -1;
	}
	return 0;
}

void machine_print_cpuinfo(const struct machine *machine, const char *hosts, struct buffer *out)
{
	scoped_arena struct arena arena = { 0 };
	const char *end = strstr(hosts, "\n\n");
	struct strings lines =
		split(&arena, end ? arena_copy(&arena, hosts, (size_t)(end - hosts)) : hosts, "\n");

	for_each(cpu, machine->cpus) {
		const struct word numbers[] = {
			{ "processor", *cpu },
			{ "core id", *cpu },
			{ "apicid", *cpu },
			{ "initial apicid", *cpu },
			{ "physical id", 0 },
			{ "siblings", machine->cpus.count },
			{ "cpu cores", machine->cpus.count },
			{ 0 },
		};

		for_each(line, lines) {
			const struct word *number = word_find(numbers, text_before(&arena, *line, "\t"));

			buffer_add_text(out,
					number ? arena_format(&arena, "%s: %" PRIu64,
							      text_before(&arena, *line, ":"), number->value)
					       : *line);
			buffer_add_text(out, "\n");
		}
		buffer_add_text(out, "\n");
	}
}

static bool has_cpu(const struct machine *machine, unsigned long number)
{
	for_each(cpu, machine->cpus)
		if (*cpu == number)
			return true;
	return false;
}

void machine_print_stat(const struct machine *machine, const char *hosts, struct buffer *out)
{
	scoped_arena struct arena arena = { 0 };
	struct strings lines = split(&arena, hosts, "\n"), kept = { 0 };
	uint64_t sums[STAT_COLUMNS] = { 0 };

	for_each(line, lines) {
		const char *name = text_before(&arena, *line, " "), *number = after_prefix(name, "cpu");
		char *rest = (char *)*line + strlen(name);

		if (number && (is_empty(number) || !has_cpu(machine, strtoul(number, NULL, 10))))
			continue;
		for_each_row(sum, sums)
			*sum += number ? strtoull(rest, &rest, 10) : 0;
		/* The counts of each interrupt would show what the host's devices are doing. */
		*list_add(&arena, &kept) = same(name, "intr") || same(name, "softirq")
						   ? arena_format(&arena, "%s 0", name)
						   : *line;
	}
	buffer_add_text(out, "cpu ");
	for_each_row(sum, sums)
		buffer_add_text(out, arena_format(&arena, " %" PRIu64, *sum));
	buffer_add_text(out, arena_format(&arena, "\n%s\n", join(&arena, kept, "\n")));
}

static uint64_t at_most(int64_t count, uint64_t most)
{
	return count < 0 ? 0 : (uint64_t)count < most ? (uint64_t)count : most;
}

static void print_meminfo(struct arena *arena, const struct container *c, struct buffer *out)
{
	const struct cgroup *cgroup = &c->state.cgroup;
	struct sysinfo host = { 0 };

	sysinfo(&host);
	uint64_t total = tighter(c->level.limits.memory, (uint64_t)host.totalram * host.mem_unit);
	uint64_t used = at_most(cgroup_load(cgroup).memory, total);
	/* Both versions of cgroups have these names. */
	uint64_t cached =
		at_most(cgroup_count(cgroup, (struct counter){ "memory.stat", "active_file" }) +
				cgroup_count(cgroup, (struct counter){ "memory.stat", "inactive_file" }),
			used);
	const struct word rows[] = {
		{ "MemTotal:", total },
		{ "MemFree:", total - used },
		{ "MemAvailable:", total - used + cached },
		{ "Buffers:", 0 },
		{ "Cached:", cached },
		{ "SwapCached:", 0 },
		{ "Active:", used - cached },
		{ "Inactive:", cached },
		{ "SwapTotal:", 0 },
		{ "SwapFree:", 0 },
		{ "Shmem:", 0 },
		{ "SReclaimable:", 0 },
	};

	for_each_row(row, rows)
		buffer_add_text(out,
				arena_format(arena, "%-15s%9" PRIu64 " kB\n", row->name, row->value / KIB));
}

/* In place, as it is mounted, and never empty for a reader in between. */
static int overwrite(const struct container *c, const char *name, const struct buffer *text,
		     struct error *err)
{
	scoped_fd int fd = openat(c->dir_fd, name, O_WRONLY | O_CLOEXEC);

	if (fd < 0 || write_all(fd, text->data, text->length) < 0 || ftruncate(fd, (off_t)text->length) < 0)
		return fail_errno(err, "write the sandbox's /proc/%s", name);
	return 0;
}

int machine_refresh(const struct machine *machine, const struct container *c, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer hosts = { 0 };
	scoped_buffer struct buffer stat = { 0 };
	scoped_buffer struct buffer meminfo = { 0 };

	if (!machine->has_files)
		return 0;
	if (read_file(AT_FDCWD, "/proc/stat", 16 * MIB, &hosts) < 0)
		return fail_errno(err, "read /proc/stat");
	machine_print_stat(machine, hosts.data, &stat);
	print_meminfo(&arena, c, &meminfo);
	return overwrite(c, "stat", &stat, err) < 0 ? -1 : overwrite(c, "meminfo", &meminfo, err);
}

static int write_cpuinfo(const struct machine *machine, const struct container *c, struct error *err)
{
	scoped_fd int fd = open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC);
	scoped_buffer struct buffer text = { 0 };
	/* The first CPU stands for all, since the kernel is slow to describe hundreds. */
	char start[8 * KIB] = "";

	if (fd < 0 || read(fd, start, sizeof(start) - 1) < 0)
		return fail_errno(err, "read /proc/cpuinfo");
	machine_print_cpuinfo(machine, start, &text);
	return overwrite(c, "cpuinfo", &text, err);
}

int machine_fit(struct machine *machine, const struct container *c, pid_t pid, struct fds *held,
		struct error *err)
{
	if (set_affinity(machine, c, pid, held, err) < 0)
		return -1;
	if (!machine->has_files)
		return 0;

	scoped_fd int root_fd = open_directory(c->dir_fd, "rootfs");
	mode_t old_mask = umask(022);
	int written = write_sys(c->arena, machine, root_fd, err);

	umask(old_mask);
	/* Our caller's umask would have closed the cgroup to the code that must read its limits there. */
	for_each(dir, c->state.cgroup.dirs)
		if (old_mask & (S_IROTH | S_IXOTH))
			chmod(arena_format(c->arena, CGROUP_ROOT "/%s", dir->path), 0755);
	return written < 0 || write_cpuinfo(machine, c, err) < 0 ? -1 : machine_refresh(machine, c, err);
}
