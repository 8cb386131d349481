/* libFuzzer's entry. $FUZZ_TARGET names the target; without it, each target's seed goes under $SEEDS. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "targets.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct fuzz_target *chosen;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	for_each_registered(target, fuzz_targets)
		if (same(target->name, getenv("FUZZ_TARGET")))
			chosen = target;
	if (chosen)
		return 0;

	const char *seeds = getenv("SEEDS");
	int dir_fd = seeds ? open_directory(AT_FDCWD, seeds) : -1;

	for_each_registered(target, fuzz_targets)
		if (replace_file(dir_fd, target->name, "new", 0644, target->seed, strlen(target->seed)) < 0)
			exit(2);
	exit(0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	scoped_arena struct arena arena = { 0 };

	chosen->run(&arena, arena_copy(&arena, data, size), size);
	return 0;
}
