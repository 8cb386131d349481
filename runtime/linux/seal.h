/* A container can reach our executable through /proc/PID/exe, and must not be able to write it
 * (CVE-2019-5736). */
#pragma once

#include "base/memory.h"

/* Returns 0 once we run from an image that cannot be written. It starts the program again to get there. */
int seal_program(char **argv, struct error *err);
/* Where the program's file is on the host, sealed or not. Call it before running any other program. */
const char *program_path(struct arena *arena);
