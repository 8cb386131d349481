/* What is read of a start's shell text before any scan, and the search for code where each start is seen. */

#include <assert.h>

#include "base/file.h"
#include "find/command.h"
#include "policy/recipe.h"
#include "targets.h"

/* The full reader must find in it no redirection, and no word that is known only when it runs. */
static void recipe(struct arena *arena, const char *text, size_t length)
{
	struct shell_script script = { .is_plain_sh = true };

	if (!is_build_recipe(arena, strings_from(arena, (const char *[]){ "sh", "-c", text, NULL })))
		return;
	shell_split(arena, text, &script);
	for_each(command, script.commands) {
		assert(!(*command)->input && !(*command)->input_file && !(*command)->output_file);
		for_each(word, (*command)->words)
			assert(is_known(*word));
	}
}

static void watched_code(struct arena *arena, const char *text, size_t length)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, "/proc/self/ns");

	for (enum watch watch = WATCH_AHEAD; watch <= WATCH_START; watch++) {
		struct code found = { arena, root_fd, .watch = watch, .steps = MAX_STEPS - 300 };
		struct search search = { &found, strings_from(arena, (const char *[]){ "/", NULL }),
					 .depth = 1 };

		examine_command(&search, (const char *[]){ "sh", "-c", "--", text, NULL });
		assert(search.depth == 1 && !search.script && found.sources.count > 0);
	}
}

// clang-format off
FUZZ_TARGETS(
	{ "recipe", recipe, "cd a && /usr/bin/gcc-12 -DA='b c' -c a.c; echo \"done\" | true\n" },
	{ "watched-code", watched_code, "cp a b.py; . ./b.py; python3 -m coverage run -m timeit 1 <b.py\n"
		"perl -pi.bak -e x a; node --test a; cat a | python3 /dev/stdin; eval \"$x\"\n" });
// clang-format on
