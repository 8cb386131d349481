/* What `sandbox` says when it is over. docs/sandbox.md gives the JSON form. */
#pragma once

#include "container/streams.h"
#include "container/task.h"

struct result {
	const struct task *task;
	const struct level *level;
	const struct capture *capture;
};

struct json *result_to_json(struct arena *arena, const struct result *result);
/* For a person, on stderr. Says nothing of a program that ended by itself within its limits. */
void result_tell(struct arena *arena, const struct result *result);
