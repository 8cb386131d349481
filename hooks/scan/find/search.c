#include "find/search.h"
#include "base/path.h"

#define MAX_DIRECTORIES 32

void search_skip(struct search *s, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	scoped_mem char *text = xvformat(format, args);

	va_end(args);
	if (s->command)
		code_skip(s->code, "%s:%u: %s", s->script->name, s->script->lines_before + s->command->line,
			  text);
	else
		code_skip(s->code, "%s", text);
}

static void add_resolved(struct search *s, const char *name, struct strings *paths)
{
	for_each(directory, s->directories) {
		const char *path = path_join(s->code->arena, *directory, name);

		if (code_mode(s->code, path))
			add_once(s->code->arena, paths, path);
	}
}

struct strings search_resolve(struct search *s, const char *name)
{
	struct strings paths = { 0 };

	if (!is_known(name) || (s->is_lost && name[0] != '/'))
		search_defer(s, "which file this runs is known only when it runs");
	if (is_known(name))
		add_resolved(s, name, &paths);
	return paths;
}

struct strings search_variable(struct search *s, const char *variable)
{
	const char *prefix = arena_format(s->code->arena, "%s=", variable);
	struct strings paths = { 0 };

	for_each(entry, s->env) {
		char *rest = after_prefix(*entry, prefix)
				     ? arena_format(s->code->arena, "%s", after_prefix(*entry, prefix))
				     : NULL;

		if (rest && !is_known(rest) && !same(variable, "PATH"))
			search_defer(s, "%s is known only when this runs", variable);
		/* An empty name is the working directory, and an unknown one may well be. */
		for (const char *name; (name = strsep(&rest, ":"));)
			add_resolved(s, *name && is_known(name) ? name : ".", &paths);
	}
	return paths;
}

const char *const *search_take_assignments(struct search *s, const char *const *args)
{
	for (; *args && (*args)[strspn(*args, LETTERS DIGITS "_+]" UNKNOWN_TEXT)] == '='; args++)
		if (code_step(s->code))
			*list_add(s->code->arena, &s->env) = *args;
	return args;
}

void search_change_directory(struct search *s, const char *name)
{
	struct strings paths = { 0 };

	if (name && is_known(name))
		add_resolved(s, name, &paths);
	s->is_lost |= !name || !is_known(name) || s->directories.count >= MAX_DIRECTORIES;
	for_each(path, paths)
		if (s->directories.count < MAX_DIRECTORIES)
			add_once(s->code->arena, &s->directories, code_real_path(s->code, *path));
}

void search_note_written(struct search *s, const char *name, enum content content)
{
	for_each(directory, s->directories)
		if (code_step(s->code))
			*list_add(s->code->arena, &s->written) =
				(struct written){ path_join(s->code->arena, *directory, name), content };
}

bool search_is_written(struct search *s, const char *name, enum content content)
{
	bool found = false;

	for_each(directory, s->directories) {
		const char *path = path_join(s->code->arena, *directory, name);

		for_each(file, s->written) {
			if (same(file->path, path) && file->content != content)
				search_defer(s, "%s is written when this runs", path);
			found |= same(file->path, path);
		}
	}
	return found;
}

bool search_writes_unseen(const struct search *s, const char *name)
{
	for_each(file, s->written)
		if (file->content != CONTENT_SCANNED && same(base_name(file->path), base_name(name)))
			return true;
	return false;
}

bool search_is_rewritten(struct search *s, const char *name)
{
	return s->code->watch && search_is_written(s, name, CONTENT_UNKNOWN);
}
