#include "policy/scan.h"

static const struct field fields[] = {
	{ 0 },
};

const struct schema scan_policy_schema = OBJECT_SCHEMA(struct scan_policy, fields, NULL);
