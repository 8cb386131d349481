/*
 * Makes a project's changes on the host. Each file is replaced whole or not at all, and the sandbox's copy is
 * never touched. So after a kill the next comparison finds just what is left to do.
 */
#pragma once

#include "container/container.h"
#include "project/review.h"

/*
 * After review(). A change that turns out to be a conflict, or to be impossible, is marked so. Those that are
 * still applicable afterwards were made, and are recorded in the log of `c`.
 */
int apply_changes(struct container *c, struct comparison *comparison, struct error *err);
