/* The `scan` section of the policy file. Zeroed, it holds the defaults. */
#pragma once

#include "base/schema.h"

struct scan_policy {
	char no_keys_yet;
};

extern const struct schema scan_policy_schema;
