/* One target for each parser. libFuzzer drives them, and so do the seeded unit tests. */
#pragma once

#include "../lib/registry.h"
#include "base/memory.h"

struct fuzz_target {
	const char *name;
	/* `text` is followed by a NUL. Aborts if a promise of the parser is broken. */
	void (*run)(struct arena *arena, const char *text, size_t length);
	const char *seed;
};

/* A file lists its targets once, with this. */
#define FUZZ_TARGETS(...) REGISTER_TABLE(fuzz_targets, struct fuzz_target, __VA_ARGS__)
DECLARE_REGISTRY(fuzz_targets, struct fuzz_target);

/* For seeds. */
#define JSON(...) #__VA_ARGS__
