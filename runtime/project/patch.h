/* A project's changes as a patch in git's form, from the host's files as they are now. */
#pragma once

#include "project/review.h"

/* Adds to `patch`. What a patch cannot hold, such as a binary file, gets a line that starts with "#". */
int patch_add(const struct comparison *comparison, const struct change *change, struct buffer *patch,
	      struct error *err);
