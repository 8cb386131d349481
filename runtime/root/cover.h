/* A read-only file of our own, mounted over one of the container's, which stays as it is. */
#pragma once

#include "base/error.h"

/* Does nothing where the file is missing and cannot be made. `label` is SELinux's, and may be NULL. */
int cover_file(int root_fd, const char *path, const char *text, const char *label, struct error *err);
