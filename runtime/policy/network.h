/* The `network` section of the policy file. Zeroed, it holds the defaults. */
#pragma once

#include "base/schema.h"

struct network_policy {
	char no_keys_yet;
};

extern const struct schema network_policy_schema;

struct credentials {
	char no_keys_yet;
};

extern const struct schema credentials_schema;
