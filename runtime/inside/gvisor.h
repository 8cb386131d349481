/*
 * `sandbox --isolation gvisor`. The container is made, scanned and recorded as ever, and its program is
 * runsc, which gets the tightened process and the mounted root as a bundle.
 */
#pragma once

#include "launch/launch.h"

/* The sandbox's config must bind runsc at the first, and have a tmpfs at the second. */
#define GVISOR_PROGRAM "/.gvisor/runsc"
#define GVISOR_DIRECTORY "/.gvisor/run"

/* In init, once it is in its root and before its masks. Does nothing for any other container. */
int gvisor_take_over(struct launch *l, struct error *err);
