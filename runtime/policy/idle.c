#include "policy/idle.h"

#include <fnmatch.h>

#include "base/path.h"

static const char *const init_programs[] = { "docker-init", "podman-init", "init", "tini",
					     "catatonit",   "dumb-init",   NULL };
static const char *const shells[] = { "sh", "bash", "dash", "ash", NULL };
/* What may follow the name of an interpreter, and leave it at its prompt. */
static const char *const prompt_flags[] = { "-i", "-l", "-q", "-u", "--login", NULL };

/* Patterns for a whole command, with one space between its words and no directory. The first match counts. */
static const struct word idle_commands[] = {
	{ "sleep @(infinity|inf)", IDLE_FOR_EVER },
	{ "sleep +([0-9.])?([smhd])", IDLE_FOR_A_WHILE },
	{ "tail -[fF] /dev/null", IDLE_FOR_EVER },
	{ "cat?( -)", IDLE_FOR_EVER },
	{ "while @(true|:)?( ); do sleep +([0-9.smhd])?( ); done", IDLE_FOR_EVER },
	{ "@(python*([0-9.])|node?(js)|?(ba|da|a)sh)", IDLE_AT_PROMPT },
	{ 0 },
};

/* Longer than any of those, so that no pattern is tried on a long text. */
#define MAX_IDLE_BYTES 64

bool is_init_program(const char *command)
{
	return strings_contain(init_programs, base_name(command));
}

/* `./sleep` and `/job/cat` are someone's own programs. */
static bool is_installed(struct arena *arena, const char *command)
{
	return !strchr(command, '/') || (command[0] == '/' && ends_with(path_parent(arena, command), "/bin"));
}

bool is_shell(const char *command)
{
	return strings_contain(shells, base_name(command));
}

static struct strings without_first(struct strings words, size_t count)
{
	return (struct strings){ words.items + count, words.count - count, 0 };
}

/* Takes off what only starts the rest: `docker-init --`, `sh -c`, `cd DIRECTORY &&` and `exec`. */
static struct strings unwrap(struct arena *arena, struct strings words)
{
	if (words.count > 2 && is_init_program(words.items[0]) && same(words.items[1], "--"))
		words = without_first(words, 2);
	if (words.count == 3 && is_shell(words.items[0]) && is_installed(arena, words.items[0]) &&
	    same(words.items[1], "-c"))
		words = split(arena, words.items[2], " \t");
	if (words.count > 3 && same(words.items[0], "cd") &&
	    consists_of(words.items[1], LETTERS DIGITS "/._-~") && same(words.items[2], "&&"))
		words = without_first(words, 3);
	return words.count > 1 && same(words.items[0], "exec") ? without_first(words, 1) : words;
}

enum idleness idleness_of(struct arena *arena, struct strings args)
{
	struct strings words = unwrap(arena, args);

	while (words.count > 1 && strings_contain(prompt_flags, words.items[words.count - 1]))
		words.count--;
	if (words.count == 0 || !consists_of(words.items[0], LETTERS DIGITS "/._-") ||
	    !is_installed(arena, words.items[0]))
		return NOT_IDLE;
	const char *text = join(arena, words, " ") + (base_name(words.items[0]) - words.items[0]);

	for (const struct word *idle = idle_commands; idle->name && strlen(text) <= MAX_IDLE_BYTES; idle++)
		if (fnmatch(idle->name, text, FNM_EXTMATCH) == 0)
			return (enum idleness)idle->value;
	return NOT_IDLE;
}
