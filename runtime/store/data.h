/* The data directory holds what outlasts a reboot, but for the audit log: changes to projects, and images. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#define DATA_VARIABLE "MAISBX_DATA_DIR"
#define DATA_OF_SANDBOXES "sandboxes"
#define DATA_OF_IMAGES "images"

/* The absolute path of one of those two parts. NULL for a user with no home. */
const char *data_path(struct arena *arena, const char *part);
/* Without `create`, `errnum` is ENOENT if nothing was ever stored. */
int data_open(struct arena *arena, const char *part, bool create, struct error *err);
