#include "container/egress_protocol.h"

static const struct field plan_fields[] = {
	REQUIRED(egress_plan, "version", version, AS_RANGE(uint32_t, 1, EGRESS_PLAN_VERSION)),
	FIELD(egress_plan, "hosts", hosts, AS_STRINGS),
	FIELD(egress_plan, "credentials", credentials, AS_STRINGS),
	FIELD(egress_plan, "variables", variables, AS_STRINGS),
	FIELD(egress_plan, "defaults", defaults, AS_STRINGS),
	{ 0 },
};

const struct schema egress_plan_schema = OBJECT_SCHEMA(struct egress_plan, plan_fields, NULL);

static const struct field report_fields[] = {
	REQUIRED(egress_report, "action", action, AS_STRING),
	FIELD(egress_report, "decision", decision, AS_STRING),
	FIELD(egress_report, "host", host, AS_STRING),
	FIELD(egress_report, "port", port, AS_RANGE(uint32_t, 0, UINT16_MAX)),
	FIELD(egress_report, "address", address, AS_STRING),
	FIELD(egress_report, "credential", credential, AS_STRING),
	FIELD(egress_report, "reason", reason, AS_STRING),
	FIELD(egress_report, "denied", denied, AS_STRINGS),
	{ 0 },
};

const struct schema egress_report_schema = OBJECT_SCHEMA(struct egress_report, report_fields, NULL);

int egress_plan_read(struct arena *arena, int dir_fd, const char *path, struct egress_plan *plan,
		     struct error *err)
{
	struct json *node;

	*plan = (struct egress_plan){ .near_fd = -1, .gate_fd = -1 };
	if (json_parse_file(arena, dir_fd, path, NULL, &node, err) < 0 ||
	    schema_decode(&egress_plan_schema, node, plan, err) < 0)
		return fail_while(err, "the container's network plan");
	return 0;
}

int egress_plan_rules(struct arena *arena, const struct egress_plan *plan, struct allow_list *rules,
		      struct error *err)
{
	for_each(entry, plan->hosts)
		if (allow_parse(arena, *entry, list_add(arena, rules), err) < 0)
			return fail_while(err, "allow %s", *entry);
	return 0;
}
