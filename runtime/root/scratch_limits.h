/* What must stay read-only, though it lies in the scratch space. */
#pragma once

#include "container/container.h"

/* Init, before the masks. Adds to the spec's read-only paths. */
int scratch_limit_writing(const struct container *c, int root_fd, struct error *err);
