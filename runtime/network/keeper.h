/*
 * The keeper is the gate's parent, and does for it what needs privilege: signing records and reading
 * secrets. It never sees the container's traffic. Each of the two ends when the other does.
 */
#pragma once

#include "container/container.h"

#define EGRESS_PLAN_FILE "egress.json"
/* The keeper reads it for as long as it lives, and ends at the first byte. */
#define EGRESS_FIFO "egress.fifo"
/* A message here, with a socket for the answer, has it see whether the gate should pause. */
#define EGRESS_SOCKET "egress.sock"
/* The reports of what was refused or failed, one a line. */
#define EGRESS_REFUSALS_FILE "egress-refusals.jsonl"

/* Returns once the gate is confined and serving. */
int keeper_start(struct container *c, int init_pidfd, struct error *err);
