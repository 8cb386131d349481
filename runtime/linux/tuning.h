/* Attributes of a process that it sets on itself while it still has the privilege. */
#pragma once

#include "spec/spec.h"

/* What needs the host's privileges: the OOM score, and raising hard limits. Before any user namespace. */
int tuning_apply_early(int proc_fd, const struct process *process, struct error *err);
/* The scheduler, I/O priority, personality and memory policy. */
int tuning_apply(const struct spec *spec, const struct process *process, struct error *err);
/* Late, so that a small limit on open files does not break set-up. */
int tuning_set_rlimits(const struct process *process, struct error *err);
/* With no list, all the CPUs that the cgroup allows, whatever our caller was pinned to. */
int tuning_set_affinity(const char *cpus, struct error *err);
