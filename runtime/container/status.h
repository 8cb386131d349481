/* Where a container is in its life. That is worked out each time, and never stored. */
#pragma once

#include "container/container.h"

enum status {
	STATUS_CREATING,
	STATUS_CREATED,
	STATUS_RUNNING,
	STATUS_PAUSED,
	STATUS_STOPPED
};

extern const struct word status_words[];

/* The writing side, which opens only while init waits. The fd is the caller's. */
int container_open_start_fifo(const struct container *c);
enum status container_status(const struct container *c);
/* The state object of the runtime specification, which hooks get too. */
struct json *container_describe(const struct container *c, enum status status, pid_t pid);
