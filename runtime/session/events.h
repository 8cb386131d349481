/* A command's output and result as JSON Lines, for `--events`. A detached command's log holds the same. */
#pragma once

#include "base/json.h"

/* Adds the line for one piece of stdout or stderr. */
void event_frame(int stream, const char *bytes, size_t length, struct buffer *out);
/* The reverse. Returns the stream's number, or -1 if it is another event. */
int event_unframe(const struct json *event, struct buffer *bytes);
/* Takes the members of `details`. */
struct json *event_named(const char *name, struct json *details);
