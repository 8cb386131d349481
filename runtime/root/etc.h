/*
 * The sandbox's /etc. The host's programs need their settings, and the host's /etc also holds its secrets and
 * its name. The rule: the sandbox gets what packages installed there, for as long as nobody has changed it.
 */
#pragma once

#include "base/schema.h"

/* Fills the directory, and leaves alone what it already has. */
int etc_build(int etc_fd, struct error *err);
/*
 * The same, built once for each state of the host's packages and kept under `cache_fd`. `path` is relative to
 * that, and stays for as long as the fd that this returns is open.
 */
int etc_open_cached(struct arena *arena, int cache_fd, const char **path, struct error *err);

/* The files that describe the sandbox itself. Ends with a NULL key. */
extern const struct pair etc_own_files[];

/* Each path under /etc with its MD5, from dpkg's status or from ucf's hashfile. */
struct pairs etc_read_checksums(struct arena *arena, const char *text);
