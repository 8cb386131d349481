/* The `audit` section of the policy file. Zeroed, it holds the defaults. */
#pragma once

#include "base/schema.h"

struct audit_policy {
	char no_keys_yet;
};

extern const struct schema audit_policy_schema;
