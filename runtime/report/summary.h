/* Sums up the runs that a filter chooses, in one reading of the log that also verifies it. */
#pragma once

#include "report/filter.h"
#include "report/runs.h"

/* The latest runs with their records. The notable ones are apart, so that a flood of others leaves them. */
struct latest {
	struct runs notable, plain;
};

/*
 * `dir_fd` is -1 where there is no log yet. `first_key` and `latest` may be NULL. A log that is not intact is
 * still summed up, as far as it can be read. docs/audit.md gives the members.
 */
struct json *summarise_log(struct arena *arena, int dir_fd, const struct key *first_key,
			   const struct filter *filter, struct latest *latest);
bool summary_is_intact(const struct json *summary);
