/* Puts what was scanned in the audit log's store, with its secrets masked. */
#pragma once

#include "find/code.h"
#include "policy/audit.h"

/* What maisbx asks for, in the state's member `keep`. */
struct keeping {
	const char *log;
	struct strings secrets;
};

extern const struct schema keeping_schema;

/* Each of the report's files then names its copy, or says why it has none. */
void keep_code(const struct code *code, const struct keeping *keeping, const struct audit_policy *policy,
	       struct scan_report *report);
/* `findings` may be about any source. Each line keeps its number. */
void mask_source(const struct source *source, struct findings findings, struct strings secrets,
		 struct buffer *masked);
