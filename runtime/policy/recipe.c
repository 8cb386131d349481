#include "policy/recipe.h"

#include <fnmatch.h>

#include "base/path.h"

/* None of these expands or redirects. */
#define PLAIN_CHARACTERS LETTERS DIGITS " \t\n_-+=.,/:@%&|;'\""
#define MAX_NAME_BYTES 64

/* With the prefix of a cross compiler, or a version. */
static const char *const tools = "@(cd|echo|true|:|test|mkdir|cmake|ccache|"
				 "?(*-)@(cc|c++|gcc|g++|clang|clang++|gfortran|as|ld|ar|ranlib)?(-+([0-9])))";

bool is_build_recipe(struct arena *arena, struct strings args)
{
	if (args.count != 3 || !(same(args.items[1], "-c") || same(args.items[1], "-ec")) ||
	    !consists_of(args.items[2], PLAIN_CHARACTERS))
		return false;
	/* Also inside quotes, which only finds more commands than there are. */
	struct strings commands = split(arena, args.items[2], "&|;\n");

	for_each(command, commands) {
		const char *program = text_before(arena, *command + strspn(*command, " \t"), " \t");

		if (*program && (strpbrk(program, "='\"") || strlen(base_name(program)) > MAX_NAME_BYTES ||
				 fnmatch(tools, base_name(program), FNM_EXTMATCH) != 0))
			return false;
	}
	return true;
}
