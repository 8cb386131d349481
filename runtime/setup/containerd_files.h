/* containerd's settings as a whole: the files that its own imports, and what containerd makes of them. */
#pragma once

#include "base/text.h"

/* Moves `path` to the file where a runtime of ours is or would count, and lists the texts of all in order. */
int containerd_choose_file(struct arena *arena, const char **path, struct strings *texts, struct error *err);
/* Returns whether the containerd on PATH, if any, finds our runtime through the file. `err` says why not. */
bool containerd_confirms(struct arena *arena, const char *path, struct error *err);
