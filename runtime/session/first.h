/* Process 1 of a session. It only holds the namespaces, and the kernel reaps for it. */
#pragma once

#include "task/task.h"

/* Makes it the task's `builtin`. It writes one byte on its stdout once commands may enter. */
void first_assign(struct task *task);
/* For main(): returns unless we are that process, and have started ourselves again. */
void first_resume(char **argv);
