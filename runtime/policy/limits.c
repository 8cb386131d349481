#include "policy/limits.h"

const struct quantity cpus_quantity = { parse_thousandths, 10, 8192000,
					"a number of CPUs such as 0.5 or 2, of at least 0.01" };
const struct quantity memory_quantity = { parse_size, MIB, GIB << 20,
					  "a size such as 64m or 2g, of at least 1m" };
const struct quantity pids_quantity = { parse_unsigned, 1, 4000000, "a whole number from 1 to 4000000" };

static const struct field fields[] = {
	FIELD(limits, "millicpus", millicpus, AS_U64),
	FIELD(limits, "memory_bytes", memory, AS_U64),
	FIELD(limits, "pids", pids, AS_U64),
	FIELD(limits, "file_bytes", file_size, AS_U64),
	FIELD(limits, "timeout_ms", timeout_ms, AS_U64),
	FIELD(limits, "lifetime_ms", lifetime_ms, AS_U64),
	FIELD(limits, "output_bytes", output, AS_U64),
	{ 0 },
};

const struct schema limits_schema = OBJECT_SCHEMA(struct limits, fields, NULL);

static void combine(struct limits *limits, const struct limits *other, uint64_t (*pick)(uint64_t, uint64_t))
{
	for (const struct field *field = fields; field->name; field++) {
		uint64_t *ours = (uint64_t *)((char *)limits + field->offset);

		*ours = pick(*ours, *(const uint64_t *)((const char *)other + field->offset));
	}
}

static uint64_t latter_if_set(uint64_t former, uint64_t latter)
{
	return latter ? latter : former;
}

void limits_override(struct limits *limits, const struct limits *chosen)
{
	combine(limits, chosen, latter_if_set);
}

void limits_narrow(struct limits *limits, const struct limits *other)
{
	combine(limits, other, tighter);
}
