#pragma once

#include "criu/job.h"
#include "launch/launch.h"

/* Like `run`, but the processes come from an image. A failure leaves nothing. */
int container_restore(struct launch *l, const struct criu_options *options, struct error *err);
