#pragma once

#include "audit/record.h"

/*
 * Checks every record's form, signature and place, and names the first bad one. With a `receipt`, the
 * log must also hold the record that it names. Leaves the last good record in `last`.
 */
int audit_verify(int dir_fd, const struct key *key, const struct link *receipt, struct link *last,
		 struct error *err);
/* From a receipt, or from a whole result of `sandbox --json`. */
int receipt_from_json(const struct json *node, struct link *receipt, struct error *err);
