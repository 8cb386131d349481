/* Scanners take turns, so that a burst of scans does not push each of them past its timeout. */
#pragma once

#include "policy/scan.h"

/* Returns an fd that holds the turn until it is closed, or its holder dies. `dir_fd` keeps the locks. */
int await_turn(int dir_fd, const struct scan_policy *policy, struct error *err);
