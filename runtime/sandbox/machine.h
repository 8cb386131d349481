/*
 * Makes a sandbox look like a machine as large as its limits. Programs size their heaps and thread pools from
 * the CPU affinity, /proc and /sys, which the kernel answers for the whole host.
 */
#pragma once

#include "base/fd.h"
#include "container/container.h"

/* Each is a file in the container's directory, to be mounted on its namesake in /proc. */
extern const char *const machine_proc_files[];

struct machine {
	bool has_files; /* else it gets only the affinity */
	struct LIST(unsigned) cpus;
};

/* Once the verdict has settled the limits, and before `pid` starts the program. An fd that it adds to `held`
 * steers other sandboxes to other CPUs. */
int machine_fit(struct machine *machine, const struct container *c, pid_t pid, struct fds *held,
		struct error *err);
/* For a later command: the machine that the container was given. Returns its CPUs as a list, or NULL. */
const char *machine_recall(struct machine *machine, const struct container *c);
/* Brings the figures that change up to date. */
int machine_refresh(const struct machine *machine, const struct container *c, struct error *err);

/* The host's /proc/stat, and its /proc/cpuinfo, as they would be with only the machine's CPUs. */
void machine_print_stat(const struct machine *machine, const char *hosts, struct buffer *out);
void machine_print_cpuinfo(const struct machine *machine, const char *hosts, struct buffer *out);
