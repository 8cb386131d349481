/* `sandbox --out`: copies out the regular files that the code left in its working directory. */
#pragma once

#include "base/digest.h"
#include "root/guards.h"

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
int artifacts_open_destination(const struct container *c, const char *path, struct error *err);
/* Every process that could change `work_fd` has ended. */
int artifacts_collect(const struct container *c, int work_fd, int out_fd, struct artifacts *artifacts,
		      struct error *err);
