#pragma once

#include "base/error.h"

/* Leaves a process that can make TCP and UDP connections, read the resolver's files, and little else. */
int confine(struct error *err);
