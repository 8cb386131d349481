/* The `audit` section of the policy file. Zeroed, it holds the defaults. */
#pragma once

#include "base/schema.h"

#define KEEP_FOREVER UINT64_MAX

enum audit_failure {
	AUDIT_FAILURE_DEFAULT,
	AUDIT_FAILURE_REFUSES,
	AUDIT_FAILURE_WARNS
};

/* What becomes of a task whose decision cannot be recorded. */
struct audit_failures {
	enum audit_failure sandbox, oci;
};

enum audit_syslog {
	SYSLOG_NOTHING,
	SYSLOG_RECEIPTS,
	SYSLOG_FULL
};

struct audit_policy {
	struct audit_failures on_failure;
	uint64_t segment_size, segment_age_ms, retention_ms, code_size;
	const bool *keep_code;
	enum audit_syslog syslog;
	const char *syslog_socket;
};

extern const struct schema audit_policy_schema;

bool audit_is_required(const struct audit_policy *policy, bool is_sandbox);
/* These fill in the defaults. */
bool audit_keeps_code(const struct audit_policy *policy);
uint64_t audit_code_size(const struct audit_policy *policy);
uint64_t audit_segment_size(const struct audit_policy *policy);
uint64_t audit_segment_age_ms(const struct audit_policy *policy);
const char *audit_syslog_socket(const struct audit_policy *policy);
