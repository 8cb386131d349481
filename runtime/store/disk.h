/* `--disk SIZE`: an ext4 filesystem in a sparse file, so that the kernel holds the limit. It needs root. */
#pragma once

#include "base/error.h"
#include "base/number.h"

#define DISK_WITHOUT_LIMIT UINT64_MAX
extern const struct quantity disk_quantity;

int disk_make(struct arena *arena, const char *path, uint64_t size, struct error *err);
/* Returns a detached mount. The loop device goes with the last user of that. */
int disk_mount(struct arena *arena, const char *path, struct error *err);
