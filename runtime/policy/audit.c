#include "policy/audit.h"

static const struct field fields[] = {
	{ 0 },
};

const struct schema audit_policy_schema = OBJECT_SCHEMA(struct audit_policy, fields, NULL);
