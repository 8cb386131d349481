/* What the audit log is told about a container's life. None of these waits long, or fails. */
#pragma once

#include "container/container.h"

/* The body of a record about the container, with its labels. It takes the members of `details`, if any. */
struct json *container_event(const struct container *c, struct arena *arena, const char *event,
			     struct json *details);
/* With the members of `details`, which may be NULL. */
void record_event(struct container *c, const char *event, struct json *details);
void record_kill(struct container *c, int signal, bool all);
/* `resources` is what was asked for, or NULL. */
void record_update(struct container *c, struct json *resources);
void record_delete(struct container *c, bool force);
