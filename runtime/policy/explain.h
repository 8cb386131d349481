/* A container's blast radius, from its tightened spec. docs/trust-levels.md gives the JSON form. */
#pragma once

#include "policy/secrets.h"

/* What the spec alone does not tell. */
struct subject {
	const struct spec *spec;
	const struct level *level;
	uint32_t own_namespaces; /* CLONE_NEW* flags of those that are not the host's */
	struct secrets secrets;
	struct strings hosts, credentials;
	struct strings scratch; /* those of the spec's mounts that share one size */
	bool is_session;	/* it has had an exec, or its first command only waits */
	const char *refusal;	/* why it would not start, if it would not */
};

/* An object with the sentences in `warnings`, `can` and `cannot`, and then the values behind them. */
struct json *explain(struct arena *arena, const struct subject *subject);
