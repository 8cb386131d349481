/* `sandbox --out`: copies out the regular files that the code left in its working directory. */
#pragma once

#include "base/digest.h"
#include "base/text.h"

#define MAX_ARTIFACTS 1000

struct artifact {
	const char *path; /* relative to both directories */
	uint64_t bytes;
	struct digest digest;
};

struct artifacts {
	struct LIST(struct artifact) copied;
	struct strings left_out; /* each a path, and the reason */
	bool hit_limit;
};

/* Makes the directory if need be. Comes first, so that a wrong path costs no run. */
int artifacts_open_destination(const char *path, struct error *err);
/* `name` is unique to this run. Every process that could change `work_fd` has ended. `limit` is on the bytes
 * of all files together. */
int artifacts_collect(struct arena *arena, const char *name, int work_fd, int out_fd, uint64_t limit,
		      struct artifacts *artifacts, struct error *err);
