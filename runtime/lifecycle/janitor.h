/* A process that deletes a sandbox if we are killed: its caller will never run `delete`. */
#pragma once

#include "launch/launch.h"

/* Comes before any of the container exists. Starts one only if the container needs it. */
int janitor_start(struct launch *l, struct error *err);
