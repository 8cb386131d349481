/* What a sandbox's level took from its code, with the next step: one line for each thing. */
#pragma once

#include "task/task.h"

/* What the code ran into on its way. */
struct strings advice_on_run(struct arena *arena, const struct task *task, const struct level *level);
/* Why maisbx or a limit ended it, or NULL. */
const char *advice_on_ending(struct arena *arena, const struct outcome *outcome);
