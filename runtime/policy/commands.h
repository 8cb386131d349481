/* Which commands a level lets a container or an `exec` start with. These judge only the words. */
#pragma once

#include "policy/level.h"

/* Fails with ERROR_REFUSED. Landlock holds the process and its descendants to the list after this. */
int commands_check(struct arena *arena, struct strings args, const struct level *level, struct error *err);
