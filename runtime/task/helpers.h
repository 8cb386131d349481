/* Which processes of ours stand beside a task. docs/architecture.md says what each does. */
#pragma once

#include "task/task.h"

struct helpers {
	bool supervisor, relay, anchor, janitor, porter, keeper;
	bool relay_carries_output, relay_holds_input;
	bool relay_tells_beginning; /* Podman shows its user nothing that is written before the start */
	/* What keeps the task from ending before the relay has passed on its last line: see relay.h. */
	bool zombie, escort;
};

/* As things stand: a verdict can still take the keeper away, or bring the porter. */
struct helpers helpers_for(const struct container *c, const struct task *task);
