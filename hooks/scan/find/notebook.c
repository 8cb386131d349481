/*
 * The code cells of a Jupyter notebook, joined into one Python source since they share their variables.
 * IPython's own lines stay in it as comments, so that its hash covers them, and the shell code in them is a
 * source of its own.
 */

#include "find/document.h"
#include "find/interpreter.h"

#define SOURCE_KEY "\"source\": [\n"

/* What follows each of IPython's `%name` and `%%name`. Any other line of that form holds no code. */
#define PYTHON_MAGICS "time timeit prun capture"
#define SHELL_MAGICS "bash sh sx system"
#define JAVASCRIPT_MAGICS "javascript js"
#define TEXT_MAGICS "html HTML latex markdown sql svg writefile file"

struct notebook {
	const char *path, *rest; /* of the file's text, after the last cell */
	uint32_t file_line;	 /* of `rest` */
	struct buffer python;
	uint32_t lines;			   /* of `python` */
	struct LIST(struct source) others; /* code in other languages */
};

/* Jupyter saves each line of a cell on a line of the file. Blank lines give ours the same numbers. */
static void go_to_next_cell(struct notebook *n, const struct json *cell)
{
	const struct json *lines = json_get(cell, "source");
	const char *key = lines && lines->first ? strstr(n->rest, SOURCE_KEY) : NULL;

	if (lines && lines->first && !key)
		n->rest = "";
	for (; key && n->rest < key + strlen(SOURCE_KEY); n->rest++)
		n->file_line += *n->rest == '\n';
	for (; n->lines < n->file_line; n->lines++)
		buffer_add_text(&n->python, "\n");
}

static const char *text_of(struct arena *arena, const struct json *cell)
{
	const struct json *lines = json_get(cell, "source");
	scoped_buffer struct buffer text = { 0 };

	if (lines && lines->kind == JSON_STRING)
		return lines->text;
	json_for_each(line, lines)
		if (line->kind == JSON_STRING)
			buffer_add_text(&text, line->text);
	return arena_copy(arena, text.data, text.length);
}

static void add_other(struct arena *arena, struct notebook *n, const char *text, uint32_t language,
		      uint32_t lines_before)
{
	*list_add(arena, &n->others) = (struct source){ n->path, text, strlen(text), language, lines_before };
}

/* Returns what Python is to read in place of the line. */
static const char *take_line(struct arena *arena, struct notebook *n, const char *line)
{
	int indent = (int)strspn(line, " \t");
	const char *start = line + indent, *value = start + strspn(start, LETTERS DIGITS "_, ");

	value = *value == '=' ? value + 1 + strspn(value + 1, " ") : start;
	const char *name = value + strspn(value, "%"), *rest = name + strspn(name, LETTERS "_");
	bool is_magic = name > value && rest > name, is_shell = value[0] == '!' && value[1] != '=';
	bool is_help = strchr(start, '?') && consists_of(start, LETTERS DIGITS "_.?");

	if (!is_magic && !is_shell && !is_help)
		return line;
	name = arena_copy(arena, name, (size_t)(rest - name));
	if (is_shell || is_listed(SHELL_MAGICS, name))
		add_other(arena, n, is_shell ? value + strspn(value, "!") : rest, SCAN_SHELL, n->lines);
	if (is_magic && same(name, "run"))
		add_other(arena, n, arena_format(arena, "python3%s", rest), SCAN_SHELL, n->lines);
	if (!is_magic || !is_listed(PYTHON_MAGICS, name) || value[1] == '%')
		return arena_format(arena, "%.*spass # %s", indent, line, start);
	/* Past options such as `-n 10`. */
	for (rest += strspn(rest, " "); rest[0] == '-'; rest += strspn(rest, DIGITS " "))
		rest += strcspn(rest, " ");
	return arena_format(arena, "%.*s%s", (int)(value - line), line, rest);
}

/* Takes a cell that starts with `%%name`, and says whether it is Python all the same. */
static bool take_cell_magic(struct code *code, struct notebook *n, const char *text)
{
	struct strings words = split(code->arena, text_before(code->arena, text, "\n"), "% \t");
	const char *body = strchrnul(text, '\n'), *name = words.count > 0 ? words.items[0] : "";

	if (same(name, "script") && words.count > 1)
		name = words.items[1];
	uint32_t language = is_listed(SHELL_MAGICS, name)	 ? SCAN_SHELL
			    : is_listed(JAVASCRIPT_MAGICS, name) ? SCAN_JAVASCRIPT
			    : ends_with(name, "file") ? language_of_name(words.items[words.count - 1])
						      : 0;

	if (language)
		add_other(code->arena, n, body, language, n->lines);
	else if (!is_listed(PYTHON_MAGICS " " TEXT_MAGICS, name))
		code_skip(code, "%s:%u: there is no scanner for a %%%%%s cell", n->path, n->lines + 1, name);
	return is_listed(PYTHON_MAGICS, name);
}

static void take_cell(struct code *code, struct notebook *n, const char *text)
{
	bool is_python = !after_prefix(text + strspn(text, BLANKS), "%%") ||
			 take_cell_magic(code, n, text + strspn(text, BLANKS));

	for (; *text; text += *text == '\n', n->lines++) {
		const char *line = text_before(code->arena, text, "\n");

		buffer_add_text(&n->python, is_python ? take_line(code->arena, n, line)
						      : arena_format(code->arena, "# %s", line));
		buffer_add_text(&n->python, "\n");
		text += strlen(line);
	}
}

static void run_source(struct search *s, struct source source, const char *path)
{
	const struct source *added = code_add(s->code, source, AS_SCRIPT);
	const struct interpreter *with = source.language == SCAN_PYTHON	 ? &python_interpreter
					 : source.language == SCAN_SHELL ? &shell_interpreter
									 : &node_interpreter;

	if (added)
		with->follow(s, added, path, NULL);
}

static void take_cells(struct search *s, const char *path, const char *text, const struct json *cells)
{
	struct notebook n = { path, text };

	buffer_add_text(&n.python, "");
	json_for_each(cell, cells) {
		go_to_next_cell(&n, cell);
		if (same(json_get_string(cell, "cell_type"), "code"))
			take_cell(s->code, &n, text_of(s->code->arena, cell));
	}
	if (n.python.length > MAX_SOURCE_BYTES)
		document_note_too_large(s->code, arena_format(s->code->arena, "the code of %s", path),
					MAX_SOURCE_BYTES);
	else
		run_source(s, (struct source){ path, n.python.data, n.python.length, SCAN_PYTHON }, path);
	buffer_free(&n.python);
	for_each(other, n.others)
		run_source(s, *other, NULL);
}

void examine_notebook_text(struct search *s, const char *path, const char *text, size_t length)
{
	struct json *root;

	if (json_parse(s->code->arena, text, length, &root, &(struct error){ 0 }) < 0 ||
	    !json_get(root, "cells")) {
		code_skip(s->code, "%s is not a notebook that can be read", path);
		return;
	}
	const char *language =
		json_get_string(json_get(json_get(root, "metadata"), "kernelspec"), "language");

	if (language && !after_prefix(lower_case(s->code->arena, language), "python"))
		code_skip(s->code, "%s is not a Python notebook", path);
	else
		take_cells(s, path, text, json_get(root, "cells"));
}

void examine_notebook(struct search *s, const char *path)
{
	scoped_buffer struct buffer text = { 0 };

	if (document_read(s->code, path, JSON_MAX_BYTES, &text))
		examine_notebook_text(s, path, text.data, text.length);
}

void examine_notebook_runner(struct search *s, const char *const *args)
{
	for (args++; *args; args++) {
		struct strings paths =
			is_notebook_name(*args) ? search_resolve(s, *args) : (struct strings){ 0 };

		for_each(path, paths)
			examine_notebook(s, *path);
	}
}
