/* Applies a trust level. These only ever tighten, and touch nothing but their arguments. */
#pragma once

#include "policy/level.h"

/* Each fails with ERROR_REFUSED for what the level cannot make safe. */
int tighten_spec(struct arena *arena, struct spec *spec, const struct level *level, struct error *err);
int tighten_process(struct arena *arena, struct process *process, const struct level *level,
		    struct error *err);
/* For `update`: holds what is set within the level, and leaves the rest unset. */
int tighten_update(struct arena *arena, struct resources *resources, const struct level *level,
		   struct error *err);

/* `own` holds the CLONE_NEW* flags of the namespaces that a container does not share with the host. */
int tighten_check_namespaces(struct arena *arena, uint32_t own, const struct level *level, struct error *err);

int level_refuses(const struct level *level, const char *what, struct error *err);
