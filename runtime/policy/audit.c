#include "policy/audit.h"

#include <sys/un.h>

#include "spec/checks.h"

static bool parse_retention(const char *text, uint64_t *ms)
{
	if (!same(text, "forever"))
		return parse_duration(text, ms);
	*ms = KEEP_FOREVER;
	return true;
}

static const struct quantity retention = { parse_retention, 1, KEEP_FOREVER,
					   "a time such as 90d, or forever" };

static const struct word failure_words[] = {
	{ "refuse", AUDIT_FAILURE_REFUSES },
	{ "warn", AUDIT_FAILURE_WARNS },
	{ 0 },
};

static const struct field failure_fields[] = {
	FIELD(audit_failures, "sandbox", sandbox, AS_WORD(enum audit_failure, failure_words)),
	FIELD(audit_failures, "oci", oci, AS_WORD(enum audit_failure, failure_words)),
	{ 0 },
};

static int decode_syslog(const struct json *node, void *value, struct error *err)
{
	enum audit_syslog *syslog = value;
	bool is_on = false;

	if (!same(node->text, "full") && schema_decode(AS_BOOL, node, &is_on, err) < 0)
		return json_fail(node, err, "choose from false, true and full");
	*syslog = same(node->text, "full") ? SYSLOG_FULL : is_on ? SYSLOG_RECEIPTS : SYSLOG_NOTHING;
	return 0;
}

static const struct field fields[] = {
	FIELD(audit_policy, "on_failure", on_failure, AS_OBJECT(struct audit_failures, failure_fields, NULL)),
	FIELD(audit_policy, "segment_size", segment_size, AS_SIZE),
	FIELD(audit_policy, "segment_age", segment_age_ms, AS_DURATION),
	FIELD(audit_policy, "retention", retention_ms, AS_QUANTITY(retention)),
	FIELD(audit_policy, "keep_code", keep_code, AS_OPTIONAL(AS_BOOL)),
	FIELD(audit_policy, "code_size", code_size, AS_SIZE),
	FIELD(audit_policy, "syslog", syslog, AS_CUSTOM(enum audit_syslog, decode_syslog)),
	FIELD(audit_policy, "syslog_socket", syslog_socket, AS_ABSOLUTE_PATH),
	{ 0 },
};

static int check(const struct json *node, void *value, struct error *err)
{
	const struct audit_policy *policy = value;

	if (policy->syslog_socket && !json_get(node, "syslog"))
		return member_fail(node, "syslog_socket", err, "has no effect without `syslog: true`");
	if (strlen(audit_syslog_socket(policy)) >= sizeof((struct sockaddr_un){ 0 }.sun_path))
		return member_fail(node, "syslog_socket", err, "is too long for a socket");
	return 0;
}

const struct schema audit_policy_schema = OBJECT_SCHEMA(struct audit_policy, fields, check);

bool audit_is_required(const struct audit_policy *policy, bool is_sandbox)
{
	return is_sandbox ? policy->on_failure.sandbox != AUDIT_FAILURE_WARNS
			  : policy->on_failure.oci == AUDIT_FAILURE_REFUSES;
}

bool audit_keeps_code(const struct audit_policy *policy)
{
	return !policy->keep_code || *policy->keep_code;
}

uint64_t audit_code_size(const struct audit_policy *policy)
{
	return policy->code_size ? policy->code_size : GIB;
}

uint64_t audit_segment_size(const struct audit_policy *policy)
{
	return policy->segment_size ? policy->segment_size : 16 * MIB;
}

uint64_t audit_segment_age_ms(const struct audit_policy *policy)
{
	return policy->segment_age_ms ? policy->segment_age_ms : 24 * HOUR_MS;
}

const char *audit_syslog_socket(const struct audit_policy *policy)
{
	return policy->syslog_socket ? policy->syslog_socket : "/dev/log";
}
