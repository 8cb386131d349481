#pragma once

#include "criu/job.h"

/* Writes an open container to an image, and deletes it unless it is to run on. A failure leaves it running.
 */
int container_checkpoint(struct container *c, const struct criu_options *options, struct error *err);
