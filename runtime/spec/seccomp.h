/* `linux.seccomp`, which is also the format of the files in seccomp-profiles/. */
#pragma once

#include "base/schema.h"

/* Newer than the oldest headers that we build with. */
#define SECCOMP_FLAG_WAIT_KILLABLE (1U << 5)

struct seccomp_condition {
	uint32_t index, operator;
	uint64_t value, value_two;
};

struct seccomp_rule {
	struct strings names;
	uint32_t action; /* with its errno folded in */
	uint32_t *errno_value;
	struct LIST(struct seccomp_condition) conditions;
};

struct seccomp_profile {
	uint32_t default_action;
	uint32_t *default_errno;
	uint32_t *flags;
	struct LIST(uint32_t) architectures;
	struct LIST(struct seccomp_rule) rules;
	const char *listener_path, *listener_metadata;
	bool is_builtin;
};

extern const struct schema seccomp_schema;
extern const struct word seccomp_actions[], seccomp_operators[], seccomp_architectures[], seccomp_flags[];

/* Whether a rule hands its calls to the agent at `listener_path`. */
bool seccomp_notifies(const struct seccomp_profile *profile);
/* "default" or "strict". */
int seccomp_builtin(struct arena *arena, const char *name, struct seccomp_profile **profile,
		    struct error *err);
