/* The numbers in a trust level, which flags and the policy file write in the same way. */
#pragma once

#include "base/schema.h"

/* 0 is no limit. */
struct limits {
	uint64_t millicpus, memory, pids;
	uint64_t file_size; /* also the size of each tmpfs */
	uint64_t timeout_ms, lifetime_ms;
	uint64_t output;
};

/* As the state file has them. */
extern const struct schema limits_schema;
extern const struct quantity cpus_quantity, memory_quantity, pids_quantity;

/* Replaces those that are set in `chosen`. */
void limits_override(struct limits *limits, const struct limits *chosen);
/* Takes the tighter of each pair. */
void limits_narrow(struct limits *limits, const struct limits *other);
