/* The hooks that config.json lists. */
#pragma once

#include "container/container.h"

/* Runs a stage's hooks in order, and stops at the first that fails. A failing poststop hook only warns. */
int hooks_run(const struct container *c, enum hook_stage stage, pid_t pid, struct error *err);
