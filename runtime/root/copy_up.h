/* `tmpcopyup`: a new tmpfs starts with a copy of the directory that it covers. */
#pragma once

#include "base/error.h"

/* The source may be hostile: no symlink in it is followed, and no device is opened or copied. */
int copy_up(int source_fd, int target_fd, struct error *err);
