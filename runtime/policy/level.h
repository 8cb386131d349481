/* Trust levels: how tightly a container is confined, and what each scan verdict means for it. */
#pragma once

#include "policy/verdict.h"
#include "spec/spec.h"

#define TRUST_ANNOTATION "dev.maisbx.trust"

/* 0 is no limit. */
struct limits {
	uint64_t millicpus, memory, pids;
	uint64_t file_size; /* also the size of each tmpfs */
	uint64_t timeout_ms, lifetime_ms;
};

extern const struct schema limits_schema;

enum verdict_action {
	ACTION_RUN = 0,
	ACTION_WARN = 1,
	ACTION_DEMOTE = 2, /* run at the strictest level instead */
	ACTION_REFUSE = 4,
};

struct level {
	const char *name;
	unsigned strictness; /* 0 leaves the config as it is, and scans nothing */
	struct limits limits;
	bool replaces_root, strict_seccomp, no_network;
	unsigned on_verdict[VERDICTS];
};

static inline bool is_sandbox(const struct level *level)
{
	return level->strictness > 0;
}

int level_find(const char *name, struct level *level, struct error *err);
/* The level named by a program name such as `maisbx-untrusted`, or NULL. */
const char *level_in_program_name(const char *program);
/* Moves to the level in the spec's annotation if that is stricter. Anyone can write an annotation. */
int level_follow_annotation(struct level *level, const struct spec *spec, struct error *err);
/* Moves to the strictest level. Verdicts keep their meaning, or the next exec could be refused. */
void level_demote(struct level *level);
/* Replaces the limits that the operator set for this run. */
void level_override(struct level *level, const struct limits *chosen);
/* Every value of the level. */
struct json *level_to_json(struct arena *arena, const struct level *level);
