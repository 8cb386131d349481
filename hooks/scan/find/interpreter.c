#include "find/interpreter.h"
#include "base/path.h"

/* Code that is given as text: `-c`, `-e` or a here-document. */
static const struct source *add_text(struct search *s, const char *text, uint32_t language, uint32_t line)
{
	struct source source = { "<string>", text, strlen(text), language };

	if (s->command) {
		source.name = s->script->name;
		source.lines_before = s->script->lines_before + (line ? line : s->command->line) - 1;
	}
	if (!s->command || is_known(text))
		return code_add(s->code, source, AS_SCRIPT);
	search_defer(s, "the code that this runs is put together when it runs");
	return NULL;
}

struct strings find_script(struct search *s, const char *name, uint32_t language)
{
	struct strings paths = search_resolve(s, name);
	bool is_new = search_is_written(s, name, CONTENT_SCANNED) && language_of_name(name) == language;

	if (paths.count > 0 || !is_known(name) || is_new)
		return paths;
	/* Such a name means another file to each process. */
	if (after_prefix(name, "/dev/") || after_prefix(name, "/proc/"))
		search_skip(s, "%s is not a file that can be read", name);
	else
		search_defer(s, "%s is not a file that can be read", name);
	return paths;
}

void run_text(struct search *s, struct interpreter with, const char *text, uint32_t line,
	      const char *const *args)
{
	const struct source *source = add_text(s, text, with.language, line);

	if (source)
		with.follow(s, source, NULL, args);
}

void run_file(struct search *s, struct interpreter with, const char *path, const char *const *args)
{
	const struct source *source = code_add_file(s->code, path, with.language, AS_SCRIPT);

	if (source)
		with.follow(s, source, path, args);
}

bool is_held_prompt(const struct search *s, const char *const *args)
{
	return s->input_is_held && (!*args || same(*args, "-"));
}

void run_startup_files(struct search *s, struct interpreter with, const char *variable)
{
	struct strings paths = search_variable(s, variable);

	for_each(path, paths)
		if (!S_ISDIR(code_mode(s->code, *path)))
			run_file(s, with, *path, NULL);
}

/* The runtime can stand between an interpreter and its input, unless that is to run as it comes. */
static void run_input(struct search *s, struct interpreter with, const char *const *args)
{
	const struct source *source = s->input.data ? code_add_input(s->code, s->input, with.language) : NULL;
	bool will_be_seen = s->code->watch == WATCH_AHEAD && with.language != SCAN_SHELL && !s->has_terminal;

	if (source)
		with.follow(s, source, NULL, args);
	else if (s->code->watch == WATCH_START || will_be_seen)
		s->code->reads_input |= !s->input.data && s->depth == 1 && s->code->skipped.count == 0;
	else
		search_skip(s, "the %s code comes from standard input",
			    word_name(scan_language_words, with.language));
}

static bool means_input(const struct search *s, const char *name)
{
	return same(name, "-") ||
	       (s->code->watch && name && is_listed("/dev/stdin /dev/fd/0 /proc/self/fd/0", name));
}

void run_operand(struct search *s, struct interpreter with, const char *const *args)
{
	const char *name = means_input(s, *args) ? NULL : *args;
	struct strings paths = { 0 };

	if (is_held_prompt(s, args)) {
		s->code->reads_input = true;
		return;
	}
	args += *args != NULL;
	name = name || !s->command ? name : s->command->input_file;
	if (name && search_is_rewritten(s, name))
		return;
	if (name)
		paths = find_script(s, name, with.language);
	else if (s->command && s->command->input)
		run_text(s, with, s->command->input, s->command->input_line, args);
	else
		run_input(s, with, args);
	for_each(path, paths)
		run_file(s, with,
			 with.language == SCAN_PYTHON && S_ISDIR(code_mode(s->code, *path))
				 ? path_join(s->code->arena, *path, "__main__.py")
				 : *path,
			 args);
}
