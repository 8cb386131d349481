/* Bandit, the scanner for Python. */
#pragma once

#include "target.h"

/* Adds the source's findings to the report, and says whether they came from the cache in `cache_fd`. */
int bandit_scan(struct arena *arena, const struct source *source, int cache_fd, struct scan_report *report,
		bool *cached, struct error *err);
/* Reads what Bandit printed into an empty report. Fails unless it covered the file. */
int bandit_read_output(struct arena *arena, const struct buffer *output, struct scan_report *report,
		       struct error *err);
