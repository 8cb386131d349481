/* Which of the host's paths a sandbox level lets a container have. These judge only the text of a path. */
#pragma once

#include "policy/level.h"

/* `source` has no symlink in it. The second fails with ERROR_REFUSED. */
bool binds_is_sensitive(struct arena *arena, const char *source);
int binds_check(struct arena *arena, const char *source, const struct level *level, struct error *err);
/* Whether files that code made may be put directly in it. */
bool binds_takes_files(struct arena *arena, const char *directory);
