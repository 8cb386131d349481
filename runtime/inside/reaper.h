/* Small processes of ours inside a container. Each is as confined as the program that it stands for. */
#pragma once

#include "launch/launch.h"

/*
 * Process 1 of a sandbox: the kernel drops the signals that process 1 does not handle, so the program must
 * not be it. Returns only in a new child, which alone keeps `child_fd`. Reports its end on `channel`.
 */
int reaper_stay_behind(int channel, int child_fd, struct error *err);
/* Just before the exec: becomes a pod's pause process, or the escort of relay.h, if the launch calls for
 * it. */
int reaper_take_place(const struct launch *l, struct error *err);
