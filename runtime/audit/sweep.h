#pragma once

#include "base/memory.h"

/*
 * Removes the copies of code that no record names, and that were last used before `before_ns`: a newer one
 * may still await its record. That takes a reading of the whole log, so unless `is_thorough` it waits until
 * there is much to gain. The caller holds the lock on closed segments.
 */
int sweep_code(int dir_fd, int64_t before_ns, bool is_thorough, struct error *err);
