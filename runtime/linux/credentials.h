/* Groups, ids and capabilities. `create` and `exec` both drop privilege through this one function. */
#pragma once

#include "spec/process.h"

/* Whether our user namespace forbids setgroups(). Ask while `proc_fd` is still open. */
bool credentials_groups_are_fixed(int proc_fd);
/* Sets each from explicit values, then reads it back. */
int credentials_apply(const struct process *process, bool groups_are_fixed, struct error *err);
