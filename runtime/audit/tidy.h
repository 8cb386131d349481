/* The slow work on closed segments. Writers leave it to a process of its own, after each rotation. */
#pragma once

#include "audit/log.h"

/* The records that were pruned. `last` is 0 if none was. */
struct pruning {
	uint64_t first, last;
};

/* Prunes the segments that are past the policy's retention, and compresses the other closed ones. */
int audit_tidy(struct audit_log *log, struct pruning *pruning, struct error *err);
