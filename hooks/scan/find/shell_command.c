/* The command lines of the shells, and the commands in their code. */

#include "base/path.h"
#include "find/interpreter.h"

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

/* Whether its one command, after any `cd`, surely has the shell's own standard input. */
static bool passes_input_on(const struct source *source, const struct shell_script *script)
{
	for (size_t i = 0; i + 1 < script->commands.count; i++)
		if (!same(script->commands.items[i]->words.items[0], "cd"))
			return false;
	return script->commands.count > 0 && !strpbrk(source->text, "|<>\\") &&
	       !strstr(source->text, "coproc");
}

/* Agents write a file with `cat >job.py <<END`, and then run it. */
static void note_output(struct search *s, const struct shell_command *command)
{
	uint32_t language = language_of_name(command->output_file);
	bool is_code = language && command->input && command->words.count == 1 &&
		       same(command->words.items[0], "cat");

	if (is_code)
		run_text(s,
			 language == SCAN_PYTHON  ? python_interpreter
			 : language == SCAN_SHELL ? shell_interpreter
						  : node_interpreter,
			 command->input, command->input_line, NULL);
	search_note_written(s, command->output_file, is_code ? CONTENT_SCANNED : CONTENT_UNKNOWN);
}

/* At a start, the programs that the shell will start are left for their own. */
static bool is_followed(const struct search *s, const struct shell_command *command)
{
	return s->code->watch != WATCH_START ||
	       is_listed(". source cd pushd eval trap", command->words.items[0]);
}

static void follow_shell(struct search *s, const struct source *source, const char *path,
			 const char *const *args)
{
	struct shell_script script = { .is_plain_sh = s->is_plain_sh };
	struct search outer = *s;

	if (!shell_split(s->code->arena, source->text, &script))
		code_skip(s->code, "%s is not shell code that can be followed", source->name);
	args = keeps_arguments(&script) ? args : NULL;
	s->input_is_held &= passes_input_on(source, &script);
	s->script = source;
	for_each(command, script.commands) {
		struct strings words = { 0 };

		if (!is_followed(s, *command))
			continue;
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

const struct interpreter shell_interpreter = { SCAN_SHELL, follow_shell };

static void run_shell(struct search *s, const char *const *args)
{
	bool takes_text = false, takes_input = false, prompts = false, runs_more = false;

	run_startup_files(s, shell_interpreter, "BASH_ENV");
	for (args++; *args && (*args)[0] && strchr("-+", (*args)[0]); args++) {
		bool is_long = (*args)[1] == '-';

		if (same(*args, "--version") || same(*args, "--help"))
			return;
		if (same(*args, "--") || same(*args, "-")) {
			args++;
			break;
		}
		runs_more |= is_long ? ends_with(*args, "file") && !same(*args, "--noprofile")
				     : strpbrk(*args, UNKNOWN_TEXT) != NULL;
		prompts |= !is_long && strchr(*args, 'i');
		takes_text |= !is_long && strchr(*args, 'c');
		takes_input |= !is_long && strchr(*args, 's');
		for (const char *letter = *args; !is_long && *letter; letter++)
			args += strchr("oO", *letter) && args[1];
	}
	const char *const *operands = takes_input ? (const char *const[]){ NULL } : args;
	bool is_bare = !(takes_text && *args) && is_held_prompt(s, operands);

	if (is_bare)
		run_startup_files(s, shell_interpreter, "ENV");
	if (runs_more || (prompts && !is_bare))
		search_skip(s, "with these options the shell runs other code too");
	/* The word after the text is $0. */
	if (takes_text && *args)
		run_text(s, shell_interpreter, *args, 0, args + (args[1] ? 2 : 1));
	else
		run_operand(s, shell_interpreter, operands);
}

void examine_shell(struct search *s, const char *const *args)
{
	bool outer = s->is_plain_sh;

	s->is_plain_sh = is_listed("sh ash dash", base_name(args[0]));
	run_shell(s, args);
	s->is_plain_sh = outer;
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
		run_text(s, shell_interpreter, text.data, 0, NULL);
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
			run_file(s, shell_interpreter, path, NULL);
	}
	/* No execve shows this. A file that a tool makes, as `venv` does, is left at what it starts. */
	if (s->code->watch && args[1] && is_known(base_name(args[1])) && search_writes_unseen(s, args[1]))
		search_skip(s, "%s is written when this runs: run it with `sh`, or in a later command",
			    base_name(args[1]));
	/* Scripts do this all the time, and an agent's own command seldom. */
	if (s->code->watch && args[1] && !is_known(base_name(args[1])) && s->script &&
	    s->script->name[0] != '/')
		search_skip(s, "which file this sources is known only when it runs");
	struct strings paths = args[1] ? find_script(s, args[1], SCAN_SHELL) : (struct strings){ 0 };

	for_each(path, paths)
		run_file(s, shell_interpreter, *path, NULL);
}
