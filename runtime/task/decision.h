/* Whether a task may run, and at which level. The scan is in scan_hook.h. */
#pragma once

#include "task/task.h"

/* Withholds the secrets in its environment, and refuses a command that the level does not allow. */
int task_screen(const struct container *c, struct task *task, struct error *err);
/* Screens it again if the verdict demoted it, and then records that it may run. */
int task_admit(struct container *c, struct task *task, struct error *err);
