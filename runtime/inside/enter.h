/* The child's steps that `create` and `exec` share. */
#pragma once

#include "launch/launch.h"

/* While we still have the host's privileges and paths: the cgroup, the streams, the keyring. */
int enter_begin(struct launch *l, struct error *err);
/* Returns in a sibling, which is our parent's child too, and is in the pid namespace that we cannot enter. */
int enter_as_sibling(struct launch *l, uint64_t flags, struct error *err);
int enter_session(struct launch *l, int root_fd, struct error *err);
/* The security modules' labels, which take effect when the program starts. */
int enter_set_labels(const struct launch *l, int proc_fd, struct error *err);
int enter_close_host_fds(const struct launch *l, struct error *err);
/* Gives up every privilege and every fd of the host's, and finds the program. */
int enter_confine(struct launch *l, bool groups_are_fixed, const char **path, struct error *err);
/* These two return only on failure. The first is the one execve that the task makes unjudged. */
int enter_execute(const struct task *task, const char *path, const char *const *args, const char *const *env);
int enter_program(const struct launch *l, const char *path, struct error *err);
