/* A handle on procfs that nothing in a container can redirect. We never use the container's /proc. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* The host's /proc, checked. Open it before entering a mount namespace. */
int procfs_open_host(struct error *err);
/* A new instance that nobody else can mount over; the host's when we lack the privilege. */
int procfs_open_private(struct error *err);

/* These return -1 and set errno. No mount and no magic link is crossed. */
int procfs_write(int proc_fd, const char *path, const char *text);
int procfs_read(int proc_fd, const char *path, struct buffer *text);
