/* What a scanner has said before, kept in the cache. Its own report quotes the code, so only our results are.
 */
#pragma once

#include "base/cache.h"
#include "base/digest.h"
#include "tools/scanner.h"

struct memo {
	int dir_fd;	     /* -1 if nothing can be kept */
	struct digest setup; /* of the scanner's program, arguments and rules */
};

/* `blank` is a prepared job that has no sources. */
struct memo memo_for(const struct job *blank, int cache_fd);
/* An entry that only this set-up can read. `kind` is a word. */
struct cache_entry memo_entry(const struct memo *memo, const struct job *job, const char *kind);
/* The results for exactly the job's sources. */
bool memo_load(const struct memo *memo, struct job *job);
void memo_store(const struct memo *memo, const struct job *job);
