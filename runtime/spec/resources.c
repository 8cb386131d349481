#include "spec/resources.h"

#include "base/log.h"
#include "spec/checks.h"

/* On cgroup v1 the kernel takes quadratic time over them. */
#define MAX_DEVICE_RULES 16384

#define AS_LIMIT AS_RANGE(int64_t, -1, INT64_MAX)
#define AS_WEIGHT AS_RANGE(uint32_t, 0, 1000)

static const struct field memory_fields[] = {
	FIELD(memory_limits, "limit", limit, AS_LIMIT),
	FIELD(memory_limits, "reservation", reservation, AS_LIMIT),
	FIELD(memory_limits, "swap", swap, AS_LIMIT),
	/* Engines send -1, as an unsigned number, for "not set". */
	FIELD(memory_limits, "swappiness", swappiness, AS_OPTIONAL(AS_U64)),
	FIELD(memory_limits, "disableOOMKiller", disable_oom_killer, AS_BOOL),
	FIELD(memory_limits, "checkBeforeUpdate", check_before_update, AS_BOOL),
	{ 0 },
};

static int check_memory(const struct json *node, void *value, struct error *err)
{
	struct memory_limits *memory = value;

	if (json_get(node, "kernel") || json_get(node, "kernelTCP"))
		log_warning(KERNEL_MEMORY_WARNING);
	if (memory->swap > 0 && (memory->limit == -1 || memory->limit > memory->swap))
		return member_fail(node, "swap", err,
				   "counts memory and swap together, so it cannot be below the limit");
	if (memory->swappiness && *memory->swappiness == UINT64_MAX)
		memory->swappiness = NULL;
	if (memory->swappiness && *memory->swappiness > 100)
		return member_fail(node, "swappiness", err, "is above 100");
	return 0;
}

static const struct field cpu_fields[] = {
	FIELD(cpu_limits, "shares", shares, AS_U64),
	FIELD(cpu_limits, "quota", quota, AS_LIMIT),
	FIELD(cpu_limits, "period", period, AS_RANGE(uint64_t, 0, 1000000)),
	FIELD(cpu_limits, "burst", burst, AS_OPTIONAL(AS_U64)),
	FIELD(cpu_limits, "realtimeRuntime", realtime_runtime, AS_LIMIT),
	FIELD(cpu_limits, "realtimePeriod", realtime_period, AS_U64),
	FIELD(cpu_limits, "idle", idle, AS_OPTIONAL(AS_RANGE(int64_t, 0, 1))),
	FIELD(cpu_limits, "cpus", cpus, AS_ID_SET),
	FIELD(cpu_limits, "mems", mems, AS_ID_SET),
	{ 0 },
};

static const struct field pids_fields[] = {
	FIELD(pids_limits, "limit", limit, AS_OPTIONAL(AS_I64)),
	{ 0 },
};

static const struct field io_device_fields[] = {
	FIELD(io_device, "major", major, AS_U32),      FIELD(io_device, "minor", minor, AS_U32),
	FIELD(io_device, "weight", weight, AS_WEIGHT), FIELD(io_device, "leafWeight", leaf_weight, AS_WEIGHT),
	FIELD(io_device, "rate", rate, AS_U64),	       { 0 },
};

#define AS_IO_DEVICES AS_LIST(AS_OBJECT(struct io_device, io_device_fields, NULL))

static const struct field io_fields[] = {
	FIELD(io_limits, "weight", weight, AS_WEIGHT),
	FIELD(io_limits, "leafWeight", leaf_weight, AS_WEIGHT),
	FIELD(io_limits, "weightDevice", weights, AS_IO_DEVICES),
	FIELD(io_limits, "throttleReadBpsDevice", throttles[IO_READ_BPS], AS_IO_DEVICES),
	FIELD(io_limits, "throttleWriteBpsDevice", throttles[IO_WRITE_BPS], AS_IO_DEVICES),
	FIELD(io_limits, "throttleReadIOPSDevice", throttles[IO_READ_IOPS], AS_IO_DEVICES),
	FIELD(io_limits, "throttleWriteIOPSDevice", throttles[IO_WRITE_IOPS], AS_IO_DEVICES),
	{ 0 },
};

static int check_page_size(const struct json *node, void *value, struct error *err)
{
	static const char *const units[] = { "KB", "MB", "GB", NULL };
	size_t digits = strspn(node->text, DIGITS);

	if (digits == 0 || !strings_contain(units, node->text + digits))
		return json_fail(node, err, "\"%s\" is not a size such as 64KB, 2MB or 1GB", node->text);
	return 0;
}

static const struct field hugepage_fields[] = {
	REQUIRED(hugepage_limit, "pageSize", page_size, AS_CHECKED_STRING(check_page_size)),
	FIELD(hugepage_limit, "limit", limit, AS_U64),
	{ 0 },
};

static const struct field priority_fields[] = {
	REQUIRED(network_priority, "name", name, AS_STRING),
	FIELD(network_priority, "priority", priority, AS_U32),
	{ 0 },
};

static const struct field network_fields[] = {
	FIELD(network_limits, "classID", class_id, AS_U32),
	FIELD(network_limits, "priorities", priorities,
	      AS_LIST(AS_OBJECT(struct network_priority, priority_fields, NULL))),
	{ 0 },
};

static int decode_access(const struct json *node, void *value, struct error *err)
{
	const char *letters = "";

	if (schema_decode(AS_STRING, node, &letters, err) < 0)
		return -1;
	if (!consists_of(letters, "rwm"))
		return json_fail(node, err, "\"%s\" is not made of r, w and m", letters);
	if (*letters)
		*(uint32_t *)value = (strchr(letters, 'r') ? DEVICE_READ : 0) |
				     (strchr(letters, 'w') ? DEVICE_WRITE : 0) |
				     (strchr(letters, 'm') ? DEVICE_MKNOD : 0);
	return 0;
}

static const struct word rule_types[] = {
	{ "a", DEVICE_ANY_TYPE }, { "b", DEVICE_BLOCK }, { "c", DEVICE_CHAR }, { "", DEVICE_ANY_TYPE }, { 0 },
};

static const struct field device_rule_fields[] = {
	FIELD(device_rule, "allow", allow, AS_BOOL),
	FIELD(device_rule, "type", type, AS_WORD(uint32_t, rule_types)),
	FIELD(device_rule, "major", major, AS_RANGE(int64_t, ANY_DEVICE, INT32_MAX)),
	FIELD(device_rule, "minor", minor, AS_RANGE(int64_t, ANY_DEVICE, INT32_MAX)),
	FIELD(device_rule, "access", access, AS_CUSTOM(uint32_t, decode_access)),
	{ 0 },
};

static int decode_device_rule(const struct json *node, void *value, struct error *err)
{
	struct device_rule *rule = value;

	*rule = (struct device_rule){ .major = ANY_DEVICE, .minor = ANY_DEVICE };
	if (schema_decode(AS_OBJECT(struct device_rule, device_rule_fields, NULL), node, rule, err) < 0)
		return -1;
	if (rule->access == 0 && rule->allow)
		return json_fail(node, err, "an allow rule needs `access`");
	if (rule->access == 0)
		rule->access = DEVICE_ALL_ACCESS;
	return 0;
}

static int check_unified(const struct json *node, void *value, struct error *err)
{
	if (!consists_of(node->key, LETTERS DIGITS "._") || node->key[0] == '.' || !strchr(node->key, '.'))
		return json_fail(node, err, "the key is not a cgroup file name such as memory.high");
	return 0;
}

static const struct field rdma_fields[] = {
	FIELD(rdma_counts, "hcaHandles", handles, AS_OPTIONAL(AS_U32)),
	FIELD(rdma_counts, "hcaObjects", objects, AS_OPTIONAL(AS_U32)),
	{ 0 },
};

static const struct field resources_fields[] = {
	FIELD(resources, "memory", memory, AS_OBJECT(struct memory_limits, memory_fields, check_memory)),
	FIELD(resources, "cpu", cpu, AS_OBJECT(struct cpu_limits, cpu_fields, NULL)),
	FIELD(resources, "pids", pids, AS_OBJECT(struct pids_limits, pids_fields, NULL)),
	FIELD(resources, "blockIO", io, AS_OBJECT(struct io_limits, io_fields, NULL)),
	FIELD(resources, "hugepageLimits", hugepages,
	      AS_LIST(AS_OBJECT(struct hugepage_limit, hugepage_fields, NULL))),
	FIELD(resources, "network", network, AS_OBJECT(struct network_limits, network_fields, NULL)),
	FIELD(resources, "devices", devices,
	      AS_LIST_UP_TO(MAX_DEVICE_RULES, AS_CUSTOM(struct device_rule, decode_device_rule))),
	FIELD(resources, "unified", unified, AS_MAP(AS_CHECKED_STRING(check_unified))),
	FIELD(resources, "rdma", rdma, AS_MAP(AS_OBJECT(struct rdma_counts, rdma_fields, NULL))),
	{ 0 },
};

const struct schema resources_schema = OBJECT_SCHEMA(struct resources, resources_fields, NULL);
