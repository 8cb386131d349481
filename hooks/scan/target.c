#include "target.h"

#include "base/file.h"

/* Of wrappers and `#!` lines. */
#define MAX_DEPTH 16
/* What the kernel reads of a `#!` line. */
#define SHEBANG_BYTES 256
/* With only these, a shell command is nothing but words. */
#define PLAIN_CHARACTERS LETTERS DIGITS " _./:=@%+,-"

typedef void examiner(struct target *t, const char *const *args);

static void skip(struct target *t, const char *format, ...) printf_like(2);
static void skip(struct target *t, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	scoped_mem char *text = xvformat(format, args);

	va_end(args);
	*list_add(t->arena, &t->skipped) = arena_format(t->arena, "%.500s", text);
}

static bool is_file(const struct target *t, const char *path, mode_t required)
{
	scoped_fd int fd = open_in_root(t->root_fd, path, O_PATH);
	struct stat info;

	return fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && (!required || (info.st_mode & required));
}

static void add_python_file(struct target *t, const char *name)
{
	const char *path = path_join(t->arena, t->cwd, name),
		   *main = path_join(t->arena, path, "__main__.py");
	scoped_buffer struct buffer text = { 0 };

	path = is_file(t, main, 0) ? main : path;
	if (read_regular_file_in_root(t->root_fd, path, MAX_SOURCE_BYTES, &text) == 0)
		*list_add(t->arena, &t->python) =
			(struct source){ path, arena_copy(t->arena, text.data, text.length), text.length };
	else if (errno == EFBIG)
		skip(t, "%s is larger than %s", path, format_size(t->arena, MAX_SOURCE_BYTES));
	else
		skip(t, "%s is not a file that can be read", path);
}

static void add_python_module(struct target *t, const char *module)
{
	char *name = arena_format(t->arena, "%s", module);

	for (char *dot = name; (dot = strchr(dot, '.'));)
		*dot = '/';
	const char *package = path_join(t->arena, t->cwd, name),
		   *file = arena_format(t->arena, "%s.py", package);

	if (is_file(t, path_join(t->arena, package, "__main__.py"), 0))
		add_python_file(t, package);
	else if (is_file(t, file, 0))
		add_python_file(t, file);
	else
		skip(t, "the Python module %s is not in the working directory", module);
}

/* Takes one word of options, such as "-uc". Returns how many words it used, or 0 when the code is settled. */
static int examine_python_options(struct target *t, const char *const *args)
{
	for (const char *letter = args[0] + 1; *letter; letter++) {
		const char *value = letter[1] ? letter + 1 : args[1];

		if (strchr("Vh?", *letter) || (strchr("cmWX", *letter) && !value))
			return 0;
		if (strchr("ix", *letter))
			skip(t, "python -%c runs other code than the file's", *letter);
		if (*letter == 'c')
			*list_add(t->arena, &t->python) = (struct source){ "<string>", value, strlen(value) };
		if (*letter == 'm')
			add_python_module(t, value);
		if (strchr("cmWX", *letter))
			return strchr("cm", *letter) ? 0 : letter[1] ? 1 : 2;
	}
	return 1;
}

static void examine_python(struct target *t, const char *const *args)
{
	for (args++; *args && (*args)[0] == '-' && (*args)[1] && !same(*args, "--");) {
		int used = (*args)[1] != '-' ? examine_python_options(t, args)
			   : same(*args, "--check-hash-based-pycs") && args[1] ? 2
									       : 0;

		if (used == 0)
			return;
		args += used;
	}
	args += same(*args, "--");
	if (!*args || same(*args, "-"))
		skip(t, "Python reads its code from standard input");
	else
		add_python_file(t, *args);
}

static const char *locate(const struct target *t, const char *name)
{
	struct strings directories = split(t->arena, strchr(name, '/') ? "." : t->search_path, ":");

	for_each(directory, directories) {
		const char *path = path_join(t->arena, path_join(t->arena, t->cwd, *directory), name);

		if (is_file(t, path, 0111))
			return path;
	}
	return NULL;
}

static void examine_wrapped(struct target *t, const char *wrapper, const char *const *args)
{
	if (*args && (*args)[0] != '-' && locate(t, *args))
		target_find(t, args);
	else if (*args)
		skip(t, "what %s runs with \"%s\" is not known", wrapper, *args);
}

static const char *const *skip_assignments(struct target *t, const char *const *args)
{
	for (; *args && (*args)[0] != '-' && strchr(*args, '='); args++)
		if (after_prefix(*args, "PATH="))
			t->search_path = after_prefix(*args, "PATH=");
	return args;
}

static void examine_shell(struct target *t, const char *const *args)
{
	if (!same(args[1], "-c") || !args[2] || !consists_of(args[2], PLAIN_CHARACTERS)) {
		skip(t, "there is no scanner for shell code");
		return;
	}
	const char *const *words = skip_assignments(t, strings_or_none(split(t->arena, args[2], " ")));

	examine_wrapped(t, args[0], words + same(words[0], "exec"));
}

static void examine_env(struct target *t, const char *const *args)
{
	examine_wrapped(t, args[0], skip_assignments(t, args + 1));
}

static void examine_timeout(struct target *t, const char *const *args)
{
	examine_wrapped(t, args[0], args[1] && args[1][0] != '-' ? args + 2 : args + 1);
}

static void examine_prefix(struct target *t, const char *const *args)
{
	examine_wrapped(t, args[0], args + 1 + same(args[1], "--"));
}

static void examine_unreadable(struct target *t, const char *const *args)
{
	skip(t, "there is no scanner for the code that %s runs", base_name(args[0]));
}

static examiner examine_busybox;

static const struct {
	const char *names;
	examiner *examine;
} programs[] = {
	{ "python pypy", examine_python },
	{ "sh ash bash dash ksh zsh", examine_shell },
	{ "env", examine_env },
	{ "timeout", examine_timeout },
	{ "busybox", examine_busybox },
	{ "catatonit docker-init dumb-init nice nohup podman-init setsid stdbuf time tini xargs",
	  examine_prefix },
	{ "awk bun deno fish gawk ipython lua mawk node nodejs perl php pytest Rscript ruby tclsh uv",
	  examine_unreadable },
};

/* By its name, without a version. Any other program is taken to be compiled, and to have no source. */
static void examine_by_name(struct target *t, const char *const *args)
{
	const char *name = arena_copy(t->arena, base_name(args[0]), strcspn(base_name(args[0]), DIGITS));

	for_each_row(program, programs)
		if (strings_contain(split(t->arena, program->names, " ").items, name))
			program->examine(t, args);
}

static void examine_busybox(struct target *t, const char *const *args)
{
	if (args[1] && ++t->depth <= MAX_DEPTH)
		examine_by_name(t, args + 1);
	else if (args[1])
		examine_unreadable(t, args);
}

/* As the kernel does it: the interpreter, the rest of the line as one argument, and then the script. */
static void examine_script(struct target *t, const char *line, const char *path, const char *const *args)
{
	const char *interpreter = line + strspn(line, " \t"),
		   *rest = interpreter + strcspn(interpreter, " \t");
	size_t known = t->python.count + t->skipped.count;
	struct strings command = { 0 };

	*list_add(t->arena, &command) = arena_copy(t->arena, interpreter, (size_t)(rest - interpreter));
	rest += strspn(rest, " \t");
	if (*rest)
		*list_add(t->arena, &command) = rest;
	*list_add(t->arena, &command) = path;
	for (args++; *args; args++)
		*list_add(t->arena, &command) = *args;
	target_find(t, command.items);
	if (t->python.count + t->skipped.count == known)
		skip(t, "there is no scanner for the script %s", path);
}

void target_find(struct target *t, const char *const *args)
{
	const char *path = locate(t, args[0]);
	char head[SHEBANG_BYTES + 1] = "";

	/* The runtime reports a missing program better than we could. */
	if (!path)
		return;

	scoped_fd int fd = open_in_root(t->root_fd, path, O_RDONLY | O_NONBLOCK | O_NOCTTY);

	if (++t->depth > MAX_DEPTH)
		skip(t, "%s is wrapped too deeply", path);
	else if (fd < 0 || read(fd, head, SHEBANG_BYTES) < 0)
		skip(t, "%s cannot be read", path);
	else if (after_prefix(head, "#!"))
		examine_script(t, arena_copy(t->arena, head + 2, strcspn(head + 2, "\n")), path, args);
	/* A shell, and execvp(), run any other text as a shell script. */
	else if (!after_prefix(head, "\177ELF") && t->depth > 1)
		skip(t, "there is no scanner for the script %s", path);
	else
		examine_by_name(t, args);
}
