/* The nodes and links in the container's /dev. */
#pragma once

#include "spec/spec.h"

/* Needs the host's /dev, so it comes before the root is switched. */
int devices_make(int root_fd, const struct spec *spec, struct error *err);
struct strings devices_paths(struct arena *arena, const struct spec *spec);
/* The container's /dev/null, if it really is that device (CVE-2025-31133). */
int devices_open_null(int root_fd, int flags, struct error *err);
bool is_null_device(int fd);
/* Standard streams that are the host's /dev/null become the container's, whose mode is its own to change. */
int devices_reopen_null_stdio(int root_fd, struct error *err);
