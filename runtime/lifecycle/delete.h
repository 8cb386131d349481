#pragma once

#include "container/container.h"

/* Without `force`, refuses a container whose program is running. With it, an unknown id is no error. */
int container_delete(struct container *c, const char *id, bool force, struct error *err);
/* Kills and removes an open container, however little of it was made. */
int container_destroy(struct container *c, struct error *err);
/* The same after an error, which is the one to report. */
void container_discard(struct container *c);
