/* The sending side of a copy. It follows no link below the top. */
#pragma once

#include "session/parcel.h"

/* Sends the directory that `fd` is, or else all that can be read from it. `path` is for messages. */
int pack(struct wire *wire, int fd, const char *path, struct error *err);
/* Opens a regular file or a directory for that. Anything else fails with EINVAL, unopened. */
int pack_open(int dir_fd, const char *path, int flags);
