/*
 * Giving the files in the scratch space to the container's user. Both run inside the container's user
 * namespace, before privileges are dropped.
 */
#pragma once

#include "container/container.h"

/* Init: each place itself and, for a user that stands for root, what root has there in the image. */
int scratch_give_image_files(const struct container *c, int root_fd, struct error *err);
/* An exec: what was copied in from outside, which keeps the owner that it had there. */
int scratch_give_new_files(const struct container *c, int root_fd, struct error *err);
