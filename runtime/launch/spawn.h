/* The parent's steps in starting a process, which `create` and `exec` share, in their order. */
#pragma once

#include "launch/launch.h"

/* Checks the options against the process. Comes before any side effect. */
int launch_check(struct launch *l, struct process *process, struct error *err);

/* Runs in the child, and returns only on failure. */
typedef int child_main(struct launch *l, struct error *err);
/* Compiles the seccomp filters, readies the streams, and starts the child. `flags` are CLONE_* flags. */
int launch_spawn(struct launch *l, uint64_t flags, child_main *child, struct error *err);

/* Puts the process under supervision, and lets it outlive us. */
int launch_commit(struct launch *l, struct error *err);
int launch_write_pid_file(const struct launch *l, struct error *err);
/* Ends the process, if there is one, and records why. */
void launch_abort(struct launch *l, const struct error *cause);
