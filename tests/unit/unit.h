/* A small test harness that prints TAP. A test is a sentence and a function. */
#pragma once

#include "../lib/registry.h"
#include "base/text.h"

struct test {
	const char *sentence;
	void (*run)(struct arena *arena);
};

/* A file lists its tests once, with this. */
#define UNIT_TESTS(...) REGISTER_TABLE(unit_tests, struct test, __VA_ARGS__)

void check_that(bool holds, const char *what, const char *file, int line);
void check_text(const char *got, const char *wanted, const char *file, int line);
#define CHECK(condition) check_that(condition, #condition, __FILE__, __LINE__)
#define CHECK_TEXT(got, wanted) check_text(got, wanted, __FILE__, __LINE__)

/* The test must then return. */
void skip_test(const char *reason);

/* How many rounds a seeded test runs: all, or a tenth if $FEW_ROUNDS is set, as under an emulator. */
int rounds(int all);
/* Below `bound`. Every test starts from the same seed. */
uint64_t random_below(uint64_t bound);
#define PICK(...) \
	(((const int64_t[]){ __VA_ARGS__ })[random_below(ARRAY_SIZE(((const int64_t[]){ __VA_ARGS__ })))])
