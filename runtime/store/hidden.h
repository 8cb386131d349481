/* `--hide` and `--show`: which files of a share the code does not see. */
#pragma once

#include "base/text.h"

struct hiding {
	struct strings hide, show;
};

int hiding_check_pattern(const char *pattern, struct error *err);
/* `path` is relative to the share's directory `top`. What lies in a hidden directory is not asked about. */
bool hiding_matches(const struct hiding *hiding, const char *top, const char *path);
/*
 * The paths below `top` that match, and the directories that cannot be searched for any. A directory that has
 * not changed since the last search is not read again, if there is a `cache_fd`.
 */
int hiding_find(struct arena *arena, const struct hiding *hiding, const char *top, int cache_fd,
		struct strings *paths, struct error *err);
