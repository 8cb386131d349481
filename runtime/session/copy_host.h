/* The host's side of `put` and `get`. It follows no link that the session's code could have made. */
#pragma once

#include "session/session.h"
#include "session/unpack.h"

int host_open_source(const struct container *c, const char *path, struct error *err);
/* Keeps to the protections of `--out`. `u` needs no landing. */
int host_unpack(const struct session *s, struct unpacker *u, const char *destination, const char *name,
		struct error *err);
