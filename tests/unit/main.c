#include <stdio.h>
#include <stdlib.h>

#include "unit.h"

#define MAX_TOLD_FAILURES 10

DECLARE_REGISTRY(unit_tests, struct test);

static unsigned failures;
static uint64_t random_state;
static const char *skipped;

void skip_test(const char *reason)
{
	skipped = reason;
}

void check_that(bool holds, const char *what, const char *file, int line)
{
	if (!holds && failures++ < MAX_TOLD_FAILURES)
		printf("# %s:%d: %s\n", file, line, what);
}

void check_text(const char *got, const char *wanted, const char *file, int line)
{
	scoped_mem char *what = xformat("expected \"%s\", got \"%s\"", wanted, got ? got : "(none)");

	check_that(same(got, wanted), what, file, line);
}

int rounds(int all)
{
	return getenv("FEW_ROUNDS") ? all / 10 : all;
}

uint64_t random_below(uint64_t bound)
{
	random_state = random_state * 6364136223846793005U + 1442695040888963407U;
	return (random_state >> 24) % bound;
}

/* With an argument, runs only the tests whose sentence contains it. */
int main(int argc, char **argv)
{
	unsigned count = 0, failed_tests = 0;

	for_each_registered(test, unit_tests) {
		scoped_arena struct arena arena = { 0 };

		if (argc > 1 && !strstr(test->sentence, argv[1]))
			continue;
		failures = 0;
		skipped = NULL;
		random_state = 1;
		test->run(&arena);
		failed_tests += failures > 0;
		printf("%sok %u %s%s%s\n", failures ? "not " : "", ++count, test->sentence,
		       skipped ? " # skip " : "", skipped ? skipped : "");
		fflush(stdout);
	}
	printf("1..%u\n", count);
	return failed_tests > 0;
}
