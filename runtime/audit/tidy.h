/* The slow work on closed segments. Writers leave it to a process of its own, after each rotation. */
#pragma once

#include "audit/log.h"

/* The records that were pruned. `last` is 0 if none was. */
struct pruning {
	uint64_t first, last;
};

/* Prunes the segments that are past the log's retention, or `older_than_ms` if that is not 0, and compresses
 * and indexes the rest. */
int audit_tidy(struct audit_log *log, uint64_t older_than_ms, struct pruning *pruning, struct error *err);
/* Then removes the code that only pruned records named: see sweep_code(). */
int audit_sweep(struct audit_log *log, bool is_thorough, struct error *err);
/* Brings the open segment's index up to date, unless someone else is at work on the segments. */
int audit_index(struct audit_log *log, struct error *err);
