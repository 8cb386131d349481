/* A container's config.json and trust level: read once from the bundle, and later only from our own copy. */
#pragma once

#include "container/container.h"

/* None of these three has a side effect. The first two set the id, the spec and the level. */
int config_read_bundle(struct container *c, const char *id, const char *bundle, struct error *err);
/* For a config made in memory. */
int config_adopt(struct container *c, const char *id, const char *bundle, const struct json *config,
		 struct error *err);
/* Tightens the spec to the level. */
int config_apply_level(struct container *c, struct error *err);

/* With the policy, so that later commands need neither file. */
int config_save(const struct container *c, struct error *err);
/* The saved policy, for helper programs. NULL for the built-in one. */
const char *config_policy_path(const struct container *c);
/* The spec as it was given, and the level as it is now. */
int config_restore(struct container *c, struct error *err);

/* Moves the container to the strictest level, and tightens the spec again. */
int config_demote(struct container *c, struct error *err);
