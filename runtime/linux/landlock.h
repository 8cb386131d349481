/* Landlock, to limit which programs a process and all its descendants can execute. */
#pragma once

#include "base/text.h"

/* Each command is an absolute path, or a name in `search_path`. Needs no-new-privileges. */
int landlock_limit_programs(struct arena *arena, struct strings commands, const char *search_path,
			    struct error *err);
