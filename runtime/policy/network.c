#include "policy/network.h"

static const struct field fields[] = {
	{ 0 },
};

const struct schema network_policy_schema = OBJECT_SCHEMA(struct network_policy, fields, NULL);
const struct schema credentials_schema = OBJECT_SCHEMA(struct credentials, fields, NULL);
