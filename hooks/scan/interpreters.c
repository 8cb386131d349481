/* The command lines of Python, the shells and Node.js. */

#include "command.h"
#include "modules.h"

/* Installed modules that are tools. Any other, such as pdb or timeit, may run whatever its arguments name. */
static const char *const python_tools[] = { "compileall", "ensurepip",	"gzip",	    "http.server",
					    "json.tool",  "pip",	"platform", "py_compile",
					    "site",	  "sysconfig",	"tarfile",  "test",
					    "venv",	  "virtualenv", "zipfile",  NULL };

/* Options of Node.js that take no separate value, by how they start. */
static const char *const plain_node_options[] = {
	"--no-",	 "--trace-", "--enable-", "--experimental-",	    "--expose", "--harmony", "--use-",
	"--input-type=", "--max-",   "--stack-",  "--unhandled-rejections="
};

/* Code that is given as text: `-c`, `-e` or a here-document. */
static const struct source *add_text(struct search *s, const char *text, uint32_t language, uint32_t line)
{
	struct source source = { "<string>", text, strlen(text), language };

	if (s->command) {
		source.name = s->script->name;
		source.lines_before = s->script->lines_before + (line ? line : s->command->line) - 1;
	}
	if (!s->command || is_known(text))
		return code_add(s->code, source);
	search_skip(s, "the code that this runs is put together when it runs");
	return NULL;
}

static struct strings find_script(struct search *s, const char *name, uint32_t language)
{
	struct strings paths = search_resolve(s, name);
	bool is_new = search_is_written(s, name, CONTENT_SCANNED) && language_of_name(name) == language;

	if (paths.count == 0 && is_known(name) && !is_new)
		search_skip(s, "%s is not a file that can be read", name);
	return paths;
}

/* Each adds the code, and what that code loads or runs. `path` is NULL for text. */
typedef void follower(struct search *s, const struct source *source, const char *path,
		      const char *const *args);

struct interpreter {
	uint32_t language;
	follower *follow;
};

static void run_text(struct search *s, struct interpreter with, const char *text, uint32_t line,
		     const char *const *args)
{
	const struct source *source = add_text(s, text, with.language, line);

	if (source)
		with.follow(s, source, NULL, args);
}

static void run_file(struct search *s, struct interpreter with, const char *path, const char *const *args)
{
	const struct source *source = code_add_file(s->code, path, with.language);

	if (source)
		with.follow(s, source, path, args);
}

/* `args` starts with the script's name, if there is one. */
static void run_operand(struct search *s, struct interpreter with, const char *const *args)
{
	const char *name = same(*args, "-") ? NULL : *args;
	struct strings paths = { 0 };

	args += *args != NULL;
	if (name || (s->command && s->command->input_file))
		paths = find_script(s, name ? name : s->command->input_file, with.language);
	else if (s->command && s->command->input)
		run_text(s, with, s->command->input, s->command->input_line, args);
	else
		search_skip(s, "the %s code comes from standard input",
			    word_name(scan_language_words, with.language));
	for_each(path, paths)
		run_file(s, with,
			 with.language == SCAN_PYTHON && S_ISDIR(code_mode(s->code, *path))
				 ? path_join(s->code->arena, *path, "__main__.py")
				 : *path,
			 args);
}

static struct strings python_path(struct search *s, const char *script)
{
	struct strings directories = search_variable(s, "PYTHONPATH");

	if (script)
		*list_add(s->code->arena, &directories) = code_directory_of(s->code, script);
	else
		for_each(directory, s->directories)
			*list_add(s->code->arena, &directories) = *directory;
	return directories;
}

static void follow_python(struct search *s, const struct source *source, const char *path,
			  const char *const *args)
{
	add_python_imports(s->code, source, python_path(s, path));
}

static const struct interpreter python = { SCAN_PYTHON, follow_python };

static const char *top_module(struct arena *arena, const char *module)
{
	return arena_copy(arena, module, strcspn(module, "."));
}

/* A test runner finds its own code, in the working directory and wherever its arguments point. */
void examine_test_runner(struct search *s, const char *const *args)
{
	struct strings places = strings_from(s->code->arena, s->directories.items);

	*list_add(s->code->arena, &s->env) = "PYTHONPATH=.:src";
	for (args++; *args; args++) {
		struct strings paths =
			search_resolve(s, arena_copy(s->code->arena, *args, strcspn(*args, ":")));

		add_python_module(s->code, top_module(s->code->arena, *args), python_path(s, NULL));
		for_each(path, paths) {
			if (S_ISDIR(code_mode(s->code, *path)))
				*list_add(s->code->arena, &places) = *path;
			else if (ends_with(*path, ".py"))
				run_file(s, python, *path, NULL);
		}
	}
	if (s->is_lost)
		search_skip(s, "which tests this runs is known only when it runs");
	for_each(place, places) {
		struct strings files = code_list_tree(s->code, *place);

		for_each(file, files)
			if (ends_with(*file, ".py") && strstr(base_name(*file), "test") &&
			    !strstr(*file, "/site-packages/"))
				run_file(s, python, *file, NULL);
	}
}

/* `args` starts with the word that names the module. */
static void run_python_module(struct search *s, const char *module, const char *const *args)
{
	struct strings directories = python_path(s, NULL);
	bool is_local = add_python_module(s->code, top_module(s->code->arena, module), directories);

	/* Even an installed module's imports look here first. */
	add_python_imports(s->code, &(struct source){ .text = "" }, directories);
	if (same(module, "pytest") || same(module, "unittest"))
		examine_test_runner(s, args);
	else if (s->is_lost || !(is_local || strings_contain(python_tools, module)))
		search_skip(s, "what the Python module %s runs is not known", module);
}

/* Takes one word of options, such as "-uc". Returns how many words it used, or 0 when the code is settled. */
static int take_python_options(struct search *s, const char *const *args)
{
	for (const char *letter = args[0] + 1; *letter; letter++) {
		const char *value = letter[1] ? letter + 1 : args[1];

		if (strchr("Vh?", *letter) || (strchr("cmWX", *letter) && !value))
			return 0;
		if (strchr("ix" UNKNOWN_TEXT, *letter))
			search_skip(s, "with these options Python runs other code than the file's");
		if (*letter == 'c')
			run_text(s, python, value, 0, NULL);
		if (*letter == 'm')
			run_python_module(s, value, letter[1] ? args : args + 1);
		if (strchr("cmWX", *letter))
			return strchr("cm", *letter) ? 0 : letter[1] ? 1 : 2;
	}
	return 1;
}

void examine_python(struct search *s, const char *const *args)
{
	for (args++; *args && (*args)[0] == '-' && (*args)[1] && !same(*args, "--");) {
		int used = (*args)[1] != '-'				       ? take_python_options(s, args)
			   : same(*args, "--check-hash-based-pycs") && args[1] ? 2
									       : 0;

		if (used == 0)
			return;
		args += used;
	}
	run_operand(s, python, args + same(*args, "--"));
}

/* "$@" is the script's own arguments, unless the script may have changed it. */
static bool keeps_arguments(const struct shell_script *script)
{
	for_each(command, script->commands) {
		const char *const *words = (*command)->words.items;

		if (same(words[0], "shift") || (same(words[0], "set") && words[1] &&
						(!strchr("-+", words[1][0]) || strings_contain(words, "--"))))
			return false;
	}
	return !script->has_functions;
}

static follower follow_shell, follow_node;
static const struct interpreter shell = { SCAN_SHELL, follow_shell }, node = { SCAN_JAVASCRIPT, follow_node };

/* Agents write a file with `cat >job.py <<END`, and then run it. */
static void note_output(struct search *s, const struct shell_command *command)
{
	uint32_t language = language_of_name(command->output_file);
	bool is_code = language && command->input && command->words.count == 1 &&
		       same(command->words.items[0], "cat");

	if (is_code)
		run_text(s,
			 language == SCAN_PYTHON  ? python
			 : language == SCAN_SHELL ? shell
						  : node,
			 command->input, command->input_line, NULL);
	search_note_written(s, command->output_file, is_code ? CONTENT_SCANNED : CONTENT_UNKNOWN);
}

static void follow_shell(struct search *s, const struct source *source, const char *path,
			 const char *const *args)
{
	struct shell_script script = { 0 };
	struct search outer = *s;

	if (!shell_split(s->code->arena, source->text, &script))
		code_skip(s->code, "%s is not shell code that can be followed", source->name);
	args = keeps_arguments(&script) ? args : NULL;
	s->script = source;
	for_each(command, script.commands) {
		struct strings words = { 0 };

		for_each(word, (*command)->words) {
			const char *const *values = args && same(*word, ALL_ARGUMENTS)
							    ? args
							    : (const char *const[]){ *word, NULL };

			for (; *values && code_step(s->code); values++)
				*list_add(s->code->arena, &words) = *values;
		}
		s->command = *command;
		examine_command(s, strings_or_none(words));
		if ((*command)->output_file)
			note_output(s, *command);
	}
	s->script = outer.script;
	s->command = outer.command;
}

void examine_shell(struct search *s, const char *const *args)
{
	struct strings startup_files = search_variable(s, "BASH_ENV");
	bool takes_text = false, takes_input = false;

	for_each(path, startup_files)
		if (!S_ISDIR(code_mode(s->code, *path)))
			run_file(s, shell, *path, NULL);
	for (args++; *args && (*args)[0] && strchr("-+", (*args)[0]); args++) {
		bool is_long = (*args)[1] == '-';

		if (same(*args, "--version") || same(*args, "--help"))
			return;
		if (same(*args, "--") || same(*args, "-")) {
			args++;
			break;
		}
		if (is_long ? ends_with(*args, "file") && !same(*args, "--noprofile")
			    : strpbrk(*args, "i" UNKNOWN_TEXT) != NULL)
			search_skip(s, "with these options the shell runs other code too");
		takes_text |= !is_long && strchr(*args, 'c');
		takes_input |= !is_long && strchr(*args, 's');
		for (const char *letter = *args; !is_long && *letter; letter++)
			args += strchr("oO", *letter) && args[1];
	}
	/* The word after the text is $0. */
	if (takes_text && *args)
		run_text(s, shell, *args, 0, args + (args[1] ? 2 : 1));
	else
		run_operand(s, shell, takes_input ? (const char *const[]){ NULL } : args);
}

void examine_eval(struct search *s, const char *const *args)
{
	scoped_buffer struct buffer text = { 0 };

	for (const char *const *word = args + 1; *word; word++) {
		buffer_add_text(&text, *word);
		buffer_add_text(&text, " ");
		/* The rest are signals. */
		if (same(args[0], "trap") && !same(*word, "--"))
			break;
	}
	if (text.data)
		run_text(s, shell, text.data, 0, NULL);
}

void examine_source(struct search *s, const char *const *args)
{
	struct strings directories = search_variable(s, "PATH");

	/* The shell looks in PATH first. */
	for_each(directory, directories) {
		const char *path = args[1] && !strchr(args[1], '/')
					   ? path_join(s->code->arena, *directory, args[1])
					   : "/";

		if (S_ISREG(code_mode(s->code, path)))
			run_file(s, shell, path, NULL);
	}
	struct strings paths = args[1] ? find_script(s, args[1], SCAN_SHELL) : (struct strings){ 0 };

	for_each(path, paths)
		run_file(s, shell, *path, NULL);
}

static void follow_node(struct search *s, const struct source *source, const char *path,
			const char *const *args)
{
	if (path)
		add_node_imports(s->code, source, code_directory_of(s->code, path));
	else
		for_each(directory, s->directories)
			add_node_imports(s->code, source, *directory);
}

static void run_node_module(struct search *s, const char *name)
{
	bool found = search_is_written(s, name, CONTENT_SCANNED) && language_of_name(name) == SCAN_JAVASCRIPT;

	for_each(directory, s->directories)
		found |= add_node_module(s->code, name, *directory);
	if (!found || s->is_lost)
		search_skip(s, "a module that Node.js is to load is not a local one");
}

static bool is_plain_node_option(const char *option)
{
	for_each_row(start, plain_node_options)
		if (after_prefix(option, *start) && !strstr(option, "loader") && is_known(option))
			return true;
	return false;
}

/* Returns the words after the options, or NULL when there is no script to run. */
static const char *const *take_node_options(struct search *s, const char *const *args)
{
	static const char *const text_options[] = { "-e", "--eval", "-p", "--print", "-pe", NULL },
				 *const module_options[] = { "-r", "--require", "--import", NULL },
				 *const queries[] = { "-v", "--version", "-h", "--help", NULL };
	bool has_text = false;

	for (; *args && (*args)[0] == '-' && (*args)[1] && !same(*args, "--"); args++) {
		const char *name = arena_copy(s->code->arena, *args, strcspn(*args, "="));
		bool is_text = strings_contain(text_options, name);

		if (strings_contain(queries, name))
			return NULL;
		if (!is_text && !strings_contain(module_options, name)) {
			if (!is_plain_node_option(*args))
				search_skip(s, "what Node.js runs with %s is not known", name);
			continue;
		}
		/* In `-p -e CODE` the first has no value. */
		const char *value = strchr(*args, '=')		   ? strchr(*args, '=') + 1
				    : args[1] && args[1][0] != '-' ? *++args
								   : NULL;

		has_text |= value && is_text;
		if (value && is_text)
			run_text(s, node, value, 0, NULL);
		else if (value)
			run_node_module(s, value);
	}
	return has_text ? NULL : args + same(*args, "--");
}

void examine_node(struct search *s, const char *const *args)
{
	for_each(entry, s->env)
		if (after_prefix(*entry, "NODE_OPTIONS="))
			take_node_options(
				s, strings_or_none(split(s->code->arena, strchr(*entry, '=') + 1, " ")));
	if (!(args = take_node_options(s, args + 1)))
		return;
	/* The script is found as a module is: it may lack its extension, or be a directory. */
	if (*args && !same(*args, "-"))
		run_node_module(s, (*args)[0] == '/' ? *args : arena_format(s->code->arena, "./%s", *args));
	else
		run_operand(s, node, args);
}
