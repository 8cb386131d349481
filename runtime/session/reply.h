/* What the session's Python says of a cell. The cell's code can have written any of it. */
#pragma once

#include "base/schema.h"

struct cell_error {
	const char *name, *value, *traceback;
};

struct reply {
	int32_t exit_code;
	struct json *results;	  /* an array of objects */
	struct cell_error *error; /* or NULL */
};

/* Masks its texts, unless `secrets` is NULL. */
int reply_parse(struct arena *arena, const char *text, size_t length, const struct strings *secrets,
		struct reply *reply, struct error *err);
/* Adds `results` and `error` to a cell's result. `reply` may be all zero. */
void reply_describe(const struct reply *reply, struct json *node);
