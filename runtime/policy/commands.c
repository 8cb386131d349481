#include "policy/commands.h"

#include <fnmatch.h>

#include "base/path.h"
#include "policy/tighten.h"

/* Splitting here finds the words inside `sh -c '...'` and inside a list in a script's text. */
#define WORD_BORDERS " \t\r\n;&|()<>`'\",[]"

static bool is_listed(const struct command_list *list, const char *command)
{
	for_each(name, list->names)
		if (same(base_name(*name), base_name(command)))
			return true;
	return !list->applies;
}

/* The rule's words must come in order, with any others between: `git -C x config --global alias.y`. */
static bool breaks_rule(struct strings words, struct strings rule)
{
	size_t matched = 0;

	for_each(word, words) {
		const char *pattern = rule.items[matched];
		bool is_program = matched == 0 && !strchr(pattern, '/');

		if (fnmatch(pattern, is_program ? base_name(*word) : *word, FNM_CASEFOLD) == 0 &&
		    ++matched == rule.count)
			return true;
	}
	return false;
}

int commands_check(struct arena *arena, struct strings args, const struct level *level, struct error *err)
{
	if (!is_listed(&level->commands, args.items[0]))
		return level_refuses(
			level,
			arena_format(
				arena,
				"the command %s, which is not on its allow-list: see `allow_commands` in the policy",
				args.items[0]),
			err);
	if (level->deny_arguments.count == 0)
		return 0;
	struct strings words = split(arena, join(arena, args, " "), WORD_BORDERS);

	for_each(rule, level->deny_arguments)
		if (breaks_rule(words, split(arena, *rule, " \t")))
			return level_refuses(
				level,
				arena_format(arena, "commands like `%s`: see `deny_arguments` in the policy",
					     *rule),
				err);
	return 0;
}
