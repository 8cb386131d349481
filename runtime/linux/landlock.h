/* Landlock, to limit what a process and all its descendants can execute or read. */
#pragma once

#include "base/text.h"

/* Each command is an absolute path, or a name in `search_path`. Needs no-new-privileges. */
int landlock_limit_programs(struct arena *arena, struct strings commands, const char *search_path,
			    struct error *err);
/* Only below these directories. For a second line of defence: without Landlock it does nothing. */
int landlock_limit_reading(struct strings directories, struct error *err);
