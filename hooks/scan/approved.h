/* Keeps the code that the policy approves from the scanners. */
#pragma once

#include "find/code.h"

/* Lists it in the report, takes what the search said of it out of `skipped`, and returns the rest. */
struct sources set_approved_aside(const struct code *code, struct approvals approved,
				  struct scan_report *report);
