/* Adding records to the log. Any number of processes may do so at once. */
#pragma once

#include "audit/record.h"

/* Names one record, so that whoever keeps it can later tell that the log still holds it. */
struct receipt {
	const char *log; /* the directory; NULL when nothing was recorded */
	struct link link;
	struct signature signature;
};

/* Start with `.path` and `.dir_fd = -1`. */
struct audit_log {
	const char *path;
	int dir_fd;
	struct key key;
};

/* Does the slow part of a first append, for a caller that is waiting anyway. Makes the log if need be. */
int audit_open(struct audit_log *log, struct error *err);
void audit_close(struct audit_log *log);
/* The record is on disk when this returns. `body` is an object, and is used up. */
int audit_append(struct audit_log *log, struct json *body, struct receipt *receipt, struct error *err);
/* For a record that needs no receipt. */
int audit_note(struct audit_log *log, struct json *body, struct error *err);

struct json *receipt_to_json(struct arena *arena, const struct receipt *receipt);
