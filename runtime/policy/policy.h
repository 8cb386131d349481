/* The policy file. docs/policy.md describes it. */
#pragma once

#include "policy/audit.h"
#include "policy/level.h"
#include "policy/network.h"
#include "policy/scan.h"

#define POLICY_FORMAT_VERSION 1
#define SYSTEM_POLICY "/etc/maisbx/policy.yaml"
#define TRUST_ANNOTATION "dev.maisbx.trust"

/* Zeroed, it is the built-in policy. */
struct policy {
	const char *path, *text; /* NULL for the built-in one */
	size_t length;

	uint32_t version;
	const char *default_level;
	struct LIST(struct level) levels; /* those that the file adds or changes */
	struct scan_policy scan;
	struct audit_policy audit;
	struct network_policy network;
	struct credentials credentials;
};

extern const struct policy builtin_policy;

/* Loads `path`, which may be NULL, else the user's file, else the system's, else the built-in one. */
int policy_choose(struct arena *arena, const char *path, const struct policy **policy, struct error *err);
/* Where the user's file would be; NULL for a user with no home. */
const char *policy_user_path(struct arena *arena);
/* A NULL path gives the built-in policy. */
int policy_load(struct arena *arena, const char *path, const struct policy **policy, struct error *err);
int policy_parse(struct arena *arena, const char *text, size_t length, struct policy *policy,
		 struct error *err);

int policy_level(const struct policy *policy, const char *name, struct level *level, struct error *err);
/* Anyone can write an annotation, so the level that it names can only narrow `level`. */
int policy_follow_annotation(struct arena *arena, const struct policy *policy, const struct spec *spec,
			     struct level *level, struct error *err);
/* Narrows to the strictest level. Verdicts keep their meaning, or the next exec could be refused. */
void policy_demote(struct arena *arena, const struct policy *policy, struct level *level);
