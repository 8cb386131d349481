#include "modules.h"

#include "base/embedded.h"

#define NAME_CHARACTERS LETTERS DIGITS "_"
#define BLANKS " \t\r\n"

/* Python and its library import these by themselves, and a local file of the same name comes first. */
EMBED(python_library, "hooks/scan/python-library.txt")

/* With these, Python code can import a module without spelling its name. */
static const char *const python_loaders[] = { "__import__", "importlib", "pkgutil", "runpy", NULL };
static const char *const node_extensions[] = { "", ".js", ".mjs", ".cjs", ".node", NULL };

static bool is_in_name(char c)
{
	return c && strchr(NAME_CHARACTERS, c);
}

/* The first place at or after `from` where `word` stands alone in `text`. */
static const char *find_word(const char *text, const char *from, const char *word)
{
	for (const char *at = from; *word && (at = strstr(at, word)); at++)
		if (!is_in_name(at[strlen(word)]) && (at == text || !is_in_name(at[-1])))
			return at;
	return NULL;
}

static bool has_word(const char *text, const char *word)
{
	return find_word(text, text, word);
}

/* Whether `import` at this place ends a `from ... import`, whose further words name no top-level module. */
static bool follows_from(const char *text, const char *at)
{
	const char *start = at;

	while (start > text && (is_in_name(start[-1]) || start[-1] == '.' || start[-1] == ' '))
		start--;
	return after_prefix(start + strspn(start, " "), "from ");
}

/* The word after each `from`, and the rest of the statement after each other `import`. */
static const char *imported_names(struct arena *arena, const char *text)
{
	scoped_buffer struct buffer names = { 0 };
	const char *end;

	buffer_add_text(&names, "");
	for (const char *at = text; (at = find_word(text, at, "from"));) {
		at += strlen("from");
		at += strspn(at, BLANKS "\f\\");
		buffer_add(&names, at, strcspn(at, BLANKS "\f\\.;\"'"));
		buffer_add_text(&names, " ");
	}
	for (const char *at = text; (at = find_word(text, at, "import")); at = end) {
		end = at + strlen("import");
		if (follows_from(text, at))
			continue;
		for (; *end && *end != '\n' && *end != ';'; end++)
			if (*end == '\\' && end[1])
				end += after_prefix(end, "\\\r\n") ? 2 : 1;
		buffer_add(&names, at, (size_t)(end - at));
		buffer_add_text(&names, " ");
	}
	return arena_copy(arena, names.data, names.length);
}

static bool is_compiled_python(const char *path)
{
	/* Python uses what is in __pycache__ only beside its source. */
	return ends_with(path, ".so") || (ends_with(path, ".pyc") && !strstr(path, "/__pycache__/"));
}

static bool add_python_file(struct code *code, const char *path)
{
	if (is_compiled_python(path))
		code_skip(code, "%s is a compiled module", path);
	else if (ends_with(path, ".py"))
		code_add_file(code, path, SCAN_PYTHON);
	else
		return false;
	return true;
}

/* A package is taken whole, so imports inside it need no following. */
static bool add_python_entry(struct code *code, const char *path)
{
	struct strings files = { 0 };
	bool found = false;

	if (!S_ISDIR(code_mode(code, path)))
		return add_python_file(code, path);
	if (!strchr(base_name(path), '.'))
		files = code_list_tree(code, path);
	for_each(file, files)
		found |= add_python_file(code, *file);
	return found;
}

static const char *module_name(struct arena *arena, const char *path)
{
	return arena_copy(arena, base_name(path), strcspn(base_name(path), "."));
}

/* A directory without __init__.py gives way to the library's modules: `import sys` never means /sys. */
static bool is_module(struct code *code, const char *path)
{
	return !S_ISDIR(code_mode(code, path)) ||
	       code_mode(code, path_join(code->arena, path, "__init__.py")) ||
	       code_mode(code, path_join(code->arena, path, "__init__.pyc"));
}

static struct strings list_all(struct code *code, struct strings directories)
{
	struct strings paths = { 0 };

	for_each(directory, directories) {
		struct strings own = code_list(code, *directory);

		for_each(path, own)
			*list_add(code->arena, &paths) = *path;
	}
	return paths;
}

static void add_named_in(struct code *code, const struct source *source, struct strings paths)
{
	const char *imports = imported_names(code->arena, source->text);
	bool takes_any = false;

	for (const char *const *loader = python_loaders; *loader; loader++)
		takes_any |= has_word(source->text, *loader);
	for_each(path, paths) {
		const char *name = *path ? module_name(code->arena, *path) : "";
		bool is_in_library = has_word(embedded_python_library, name);

		if ((has_word(imports, name) && !is_in_library) ||
		    (*name && (takes_any || is_in_library) && is_module(code, *path))) {
			add_python_entry(code, *path);
			*path = NULL;
		}
	}
}

/* Follows the sources from `first` on, and those that this adds. */
static void follow_python(struct code *code, size_t first, struct strings paths)
{
	for (size_t next = first; next < code->sources.count; next++)
		add_named_in(code, code->sources.items[next], paths);
}

void add_python_imports(struct code *code, const struct source *source, struct strings directories)
{
	struct strings paths = list_all(code, directories);
	size_t first = code->sources.count;

	add_named_in(code, source, paths);
	follow_python(code, first, paths);
}

bool add_python_module(struct code *code, const char *name, struct strings directories)
{
	struct strings paths = list_all(code, directories);
	size_t first = code->sources.count;
	bool found = false;

	for_each(path, paths)
		if (same(module_name(code->arena, *path), name))
			found |= add_python_entry(code, *path);
	follow_python(code, first, paths);
	return found;
}

static void add_node_file(struct code *code, const char *path)
{
	const struct source *source = NULL;
	size_t known = code->sources.count;

	if (ends_with(path, ".node"))
		code_skip(code, "%s is a compiled module", path);
	else if (!ends_with(path, ".json"))
		source = code_add_file(code, path, SCAN_JAVASCRIPT);
	if (code->sources.count > known && !is_installed_tool(code, path))
		add_node_imports(code, source, code_directory_of(code, path));
}

static void add_node_files(struct code *code, struct strings paths)
{
	for_each(path, paths)
		if (language_of_name(*path) == SCAN_JAVASCRIPT || ends_with(*path, ".node"))
			add_node_file(code, *path);
}

/* A directory is taken whole, as its package.json may point anywhere in it. */
static bool add_node_path(struct code *code, const char *path)
{
	bool found = false;

	for (const char *const *extension = node_extensions; *extension; extension++) {
		const char *candidate =
			path_normalise(code->arena, arena_format(code->arena, "%s%s", path, *extension));
		mode_t mode = code_mode(code, candidate);

		if (S_ISDIR(mode))
			add_node_files(code, code_list_tree(code, candidate));
		else if (mode)
			add_node_file(code, candidate);
		found |= mode != 0;
	}
	return found;
}

bool add_node_module(struct code *code, const char *name, const char *directory)
{
	name = after_prefix(name, "file://") ? after_prefix(name, "file://") : name;
	if (name[0] == '.' || name[0] == '/')
		return add_node_path(code, path_join(code->arena, directory, name));
	while (!add_node_path(code, arena_format(code->arena, "%s/node_modules/%s", directory, name))) {
		if (same(directory, "/"))
			return false;
		directory = path_normalise(code->arena, path_join(code->arena, directory, ".."));
	}
	return true;
}

/* Takes what follows a keyword. Returns false for a call whose argument is not one plain string. */
static bool add_specifier(struct code *code, const char *text, const char *directory)
{
	const char *at = text + strspn(text, BLANKS);
	bool is_call = *at == '(';

	at += is_call ? 1 + strspn(at + 1, BLANKS) : 0;
	if (!*at || !strchr("'\"`", *at))
		return !is_call;
	const char *name = at + 1, *end = name + strcspn(name, "'\"`\\$\n");

	if (*end != *at)
		return false;
	if (end > name)
		add_node_module(code, arena_copy(code->arena, name, (size_t)(end - name)), directory);
	return !is_call || end[1 + strspn(end + 1, BLANKS)] == ')';
}

void add_node_imports(struct code *code, const struct source *source, const char *directory)
{
	static const char *const keywords[] = { "require", "import", "from" };
	bool is_spelled = true;

	for_each_row(keyword, keywords)
		for (const char *at = source->text; (at = find_word(source->text, at, *keyword)); at++)
			/* Array.from() is no import. */
			if (!same(*keyword, "from") || !after_prefix(at, "from("))
				is_spelled &= add_specifier(code, at + strlen(*keyword), directory);
	if (!is_spelled)
		add_node_files(code, code_list(code, directory));
}
