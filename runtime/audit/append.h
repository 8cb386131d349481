/* Adding records to the log. Any number of processes may do so at once. A `body` is an object, and is used
 * up. */
#pragma once

#include "audit/log.h"
#include "audit/unsynced.h"

/* The caller must finish `record`. It stops waiting for a locked log once the process `pidfd`, if any, has
 * ended. */
int audit_append(struct audit_log *log, struct json *body, int pidfd, struct unsynced *record,
		 struct error *err);
/*
 * For what has happened anyway, and must not be held up. If the log stays locked for `patience_ms`, a process
 * is left behind to write the record, and `record` is left alone. Without a `record` there is no sync.
 */
int audit_submit(struct audit_log *log, struct json *body, uint64_t patience_ms, struct unsynced *record,
		 struct error *err);
#define SHORT_PATIENCE_MS 500

/* The same, with no sync and little patience. */
int audit_note(struct audit_log *log, struct json *body, struct error *err);
