/* One target for each parser. libFuzzer drives them, and so do the seeded unit tests. */
#pragma once

#include "base/memory.h"

struct fuzz_target {
	const char *name;
	/* `text` is followed by a NUL. Aborts if a promise of the parser is broken. */
	void (*run)(struct arena *arena, const char *text, size_t length);
	const char *seed;
};

/* Ends with a NULL name. */
extern const struct fuzz_target fuzz_targets[];
