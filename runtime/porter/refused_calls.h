/* Names the system calls that our seccomp profile has refused a task. */
#pragma once

#include <linux/seccomp.h>

#include "task/task.h"

/* Adds it to the task's ledger, unless it is one that ordinary programs try and do without. */
void refused_call_note(const struct container *c, const struct task *task, const struct seccomp_notif *call);
