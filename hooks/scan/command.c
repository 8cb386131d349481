#include "command.h"

#include "shell.h"

/* Of wrappers, scripts and `#!` lines. */
#define MAX_DEPTH 24
#define MAX_DIRECTORIES 32
#define ELF_MAGIC "\177ELF"

/* Programs that run the rest of their command line. */
static const struct wrapper {
	const char *names;
	const char *options_with_value;
	unsigned operands; /* of its own, before the command */
} wrappers[] = {
	{ "builtin catatonit command docker-init dumb-init nohup podman-init setsid tini", "-p -e -r" },
	{ "env", "-u --unset -C --chdir -a --argv0" },
	{ "exec", "-a" },
	{ "timeout", "-s --signal -k --kill-after", 1 },
	{ "nice ionice", "-n --adjustment -c --class" },
	{ "stdbuf", "-i -o -e" },
	{ "time", "-f --format -o --output" },
	{ "sudo doas", "-u --user -g --group -C -p -h" },
	{ "gosu su-exec taskset flock", "-w -E", 1 },
	{ "xargs", "-a -d -E -I -L -n -P -s" },
};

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

static void add_once(struct arena *arena, struct strings *list, const char *text)
{
	if (!strings_contain(strings_or_none(*list), text))
		*list_add(arena, list) = text;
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
		search_skip(s, "which file this runs is known only when it runs");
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

		/* An empty name is the working directory. */
		for (const char *name; (name = strsep(&rest, ":"));)
			add_resolved(s, *name ? name : ".", &paths);
	}
	return paths;
}

static bool is_listed(struct arena *arena, const char *names, const char *name)
{
	return strings_contain(split(arena, names, " ").items, name);
}

static const char *const *take_assignments(struct search *s, const char *const *args)
{
	for (; *args && (*args)[strspn(*args, LETTERS DIGITS "_+]" UNKNOWN_TEXT)] == '='; args++)
		if (code_step(s->code))
			*list_add(s->code->arena, &s->env) = *args;
	return args;
}

static void examine_export(struct search *s, const char *const *args)
{
	for (args++; *args; args++)
		take_assignments(s, (const char *[]){ *args, NULL });
}

static void change_directory(struct search *s, const char *name)
{
	struct strings paths = { 0 };

	if (name && is_known(name))
		add_resolved(s, name, &paths);
	s->is_lost |= !name || !is_known(name) || s->directories.count >= MAX_DIRECTORIES;
	for_each(path, paths)
		if (s->directories.count < MAX_DIRECTORIES)
			add_once(s->code->arena, &s->directories, code_real_path(s->code, *path));
}

static void examine_cd(struct search *s, const char *const *args)
{
	for (args++; *args && (*args)[0] == '-' && (*args)[1];)
		args++;
	change_directory(s, *args);
}

static const char *const *followed_by(struct arena *arena, struct strings first, const char *const *rest)
{
	for (; *rest; rest++)
		*list_add(arena, &first) = *rest;
	return strings_or_none(first);
}

/* Follows the options of `env` that change what it runs. Returns the words to go on with. */
static const char *const *take_env_option(struct search *s, const char *const *args)
{
	const char *text =
		after_prefix(*args, "--split-string=") ? strchr(*args, '=') + 1 : after_prefix(*args, "-S");

	if (same(*args, "-C") || same(*args, "--chdir"))
		change_directory(s, args[1]);
	else if (after_prefix(*args, "-C") || after_prefix(*args, "--c"))
		change_directory(s, strchr(*args, '=') ? strchr(*args, '=') + 1 : *args + strlen("-C"));
	if (!text || (!*text && !args[1]))
		return args;
	return followed_by(s->code->arena, split(s->code->arena, *text ? text : args[1], " \t"),
			   args + (*text ? 1 : 2));
}

static void examine_wrapper(struct search *s, const struct wrapper *wrapper, const char *const *args)
{
	const char *name = base_name(*args++);

	while (*args && (*args)[0] == '-') {
		const char *const *rest = same(name, "env") ? take_env_option(s, args) : args;

		/* This only asks whether there is such a program. */
		if (same(name, "command") && strcasecmp(*args, "-v") == 0)
			return;
		if (rest != args)
			args = rest;
		else
			args += args[1] && is_listed(s->code->arena, wrapper->options_with_value, *args) ? 2
													 : 1;
	}
	for (unsigned operand = 0; operand < wrapper->operands && *args; operand++)
		args++;
	args = take_assignments(s, args);
	if (*args && (*args)[0] == '-')
		search_skip(s, "what %s runs is not known", name);
	else if (*args && same(name, "xargs"))
		examine_command(s, followed_by(s->code->arena, strings_from(s->code->arena, args),
					       (const char *[]){ UNKNOWN_TEXT, NULL }));
	else
		examine_command(s, args);
}

static void examine_find(struct search *s, const char *const *args)
{
	for (; *args; args++)
		if (after_prefix(*args, "-exec") && !same(*args, "-executable"))
			examine_command(s, args + 1);
}

static void examine_unreadable(struct search *s, const char *const *args)
{
	search_skip(s, "there is no scanner for the code that %s runs", base_name(args[0]));
}

/* A program on awk's command line is text of the shell code around it, and is scanned with that. */
static void examine_awk(struct search *s, const char *const *args)
{
	if (!s->script || strings_contain(args, "-f"))
		examine_unreadable(s, args);
}

static examiner examine_busybox;

static const struct {
	const char *names;
	examiner *examine;
} programs[] = {
	{ "python pypy", examine_python },
	{ "node nodejs", examine_node },
	{ "sh ash bash dash ksh mksh rbash zsh", examine_shell },
	{ "eval trap", examine_eval },
	{ ". source", examine_source },
	{ "cd pushd", examine_cd },
	{ "declare export local readonly", examine_export },
	{ "busybox", examine_busybox },
	{ "find", examine_find },
	{ "awk gawk mawk", examine_awk },
	{ "bun chroot csh deno fish ipython lua luajit nsenter perl php pytest Rscript ruby runuser su tclsh tcsh "
	  "unshare uv",
	  examine_unreadable },
};

/* Says whether the name, less any version, is of a program that runs code. */
static bool examine_by_name(struct search *s, const char *path, const char *const *args)
{
	struct arena *arena = s->code->arena;
	const char *name = arena_copy(arena, base_name(path), strcspn(base_name(path), DIGITS));

	for_each_row(program, programs) {
		if (is_listed(arena, program->names, name)) {
			program->examine(s, args);
			return true;
		}
	}
	for_each_row(wrapper, wrappers) {
		if (is_listed(arena, wrapper->names, name)) {
			examine_wrapper(s, wrapper, args);
			return true;
		}
	}
	return false;
}

static bool descend(struct search *s)
{
	if (s->depth >= MAX_DEPTH)
		search_skip(s, "the command is wrapped too deeply");
	if (s->depth >= MAX_DEPTH || !code_step(s->code))
		return false;
	s->depth++;
	return true;
}

static void examine_busybox(struct search *s, const char *const *args)
{
	/* Under any other name it is that one tool. */
	if (after_prefix(base_name(args[0]), "busybox") && args[1] && descend(s)) {
		examine_by_name(s, args[1], args + 1);
		s->depth--;
	}
}

static bool is_covered(const struct code *code, const char *path)
{
	for_each(source, code->sources)
		if (same((*source)->name, path))
			return true;
	return false;
}

/* As the kernel does it: the interpreter, the rest of the line as one argument, and then the script. */
static void examine_script(struct search *s, const char *head, const char *path, const char *const *args)
{
	struct arena *arena = s->code->arena;
	const char *line = arena_copy(arena, head + 2, strcspn(head + 2, "\n"));
	const char *interpreter = line + strspn(line, " \t"),
		   *rest = interpreter + strcspn(interpreter, " \t");
	size_t skipped = s->code->skipped.count;
	struct strings command = { 0 };

	*list_add(arena, &command) = arena_copy(arena, interpreter, (size_t)(rest - interpreter));
	rest += strspn(rest, " \t");
	if (*rest)
		*list_add(arena, &command) = rest;
	*list_add(arena, &command) = path;
	examine_command(s, followed_by(arena, command, args + 1));
	if (s->code->skipped.count == skipped && !is_covered(s->code, path))
		search_skip(s, "there is no scanner for the script %s", path);
}

/* Says whether it is a compiled program. */
static bool examine_file(struct search *s, const char *path, const char *const *args)
{
	const char *head = code_head(s->code, path);

	if (!head)
		search_skip(s, "%s is not a file that can be read", path);
	else if (after_prefix(head, "#!"))
		examine_script(s, head, path, args);
	else if (after_prefix(head, ELF_MAGIC))
		return true;
	/* A shell, and execvp(), run any other text as a shell script. The runtime itself does not. */
	else if (s->depth > 1)
		examine_shell(s,
			      followed_by(s->code->arena,
					  strings_from(s->code->arena, (const char *[]){ "sh", path, NULL }),
					  args + 1));
	return false;
}

/* Every match counts: the container's user may be unable to run the first. */
static struct strings locate(struct search *s, const char *name)
{
	struct strings directories = search_variable(s, "PATH"), paths = { 0 };

	if (strchr(name, '/') || !is_known(name))
		return search_resolve(s, name);
	for_each(directory, directories) {
		const char *path = path_join(s->code->arena, *directory, name);
		mode_t mode = code_mode(s->code, path);

		if (S_ISREG(mode) && (mode & 0111))
			add_once(s->code->arena, &paths, code_real_path(s->code, path));
	}
	return paths;
}

void examine_command(struct search *s, const char *const *args)
{
	const char *compiled = NULL;

	args = s->script ? take_assignments(s, args) : args;
	if (!*args || !descend(s))
		return;
	struct strings paths = locate(s, args[0]);

	for_each(path, paths)
		if (examine_file(s, *path, args))
			compiled = *path;
	/* Any other compiled program has no source. And the runtime reports a missing one better than we
	 * could. */
	bool is_named = (compiled || (paths.count == 0 && s->depth > 1)) && examine_by_name(s, args[0], args);

	if (!is_named && compiled)
		examine_by_name(s, code_real_path(s->code, compiled), args);
	else if (!is_named && paths.count == 0 && s->depth > 1 && strchr(args[0], '/') && is_known(args[0]))
		search_skip(s, "%s does not exist yet", args[0]);
	s->depth--;
}

static void examine_named_file(struct search *s, const char *path, bool is_in_tree)
{
	uint32_t language = language_of_name(path);
	const char *head = language ? "" : code_head(s->code, path), *args[] = { path, path, NULL };

	/* Each file starts afresh, and as if something had run it. */
	s = &(struct search){ s->code, strings_from(s->code->arena, s->directories.items),
			      strings_from(s->code->arena, s->env.items), .depth = 1 };
	if (language)
		(language == SCAN_PYTHON  ? examine_python
		 : language == SCAN_SHELL ? examine_shell
					  : examine_node)(s, args);
	else if (head && after_prefix(head, "#!"))
		examine_script(s, head, path, args + 1);
	else if (!is_in_tree && !(head && after_prefix(head, ELF_MAGIC)))
		code_skip(s->code, "%s is not a Python, shell or JavaScript file", path);
}

void examine_path(struct search *s, const char *path)
{
	struct strings files = { 0 };

	if (S_ISDIR(code_mode(s->code, path)))
		files = code_list_tree(s->code, path);
	else
		examine_named_file(s, path, false);
	for_each(file, files)
		examine_named_file(s, *file, true);
}
