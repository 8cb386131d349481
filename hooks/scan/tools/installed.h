/* Where the scanners are on the host, and what of the host each needs in order to run. */
#pragma once

#include "tools/scanner.h"

/* The command that installs the built-in scanners. */
const char *install_command(struct arena *arena);
/* Of the hook's own program. */
const char *own_directory(struct arena *arena);
/* ~/.cache, or NULL for a user with no home. */
const char *user_cache(struct arena *arena);
/* NULL if it is not installed. */
const char *find_scanner(struct arena *arena, const struct scan_policy *policy,
			 const struct scanner *scanner);
/* Adds to the job's shares whatever its program needs from outside the directories that a sandbox has. */
void share_program(struct job *job);
