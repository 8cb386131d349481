#include "sandbox/snippet.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/utf8.h"

#define MAX_SNIPPET_BYTES (16 * MIB)

const struct word language_words[] = {
	{ "python", SCAN_PYTHON },
	{ "shell", SCAN_SHELL },
	{ "node", SCAN_JAVASCRIPT },
	{ 0 },
};

/* The first of each language runs it. */
static const struct word interpreters[] = {
	{ "python3", SCAN_PYTHON },    { "python", SCAN_PYTHON },
	{ "bash", SCAN_SHELL },	       { "sh", SCAN_SHELL },
	{ "dash", SCAN_SHELL },	       { "node", SCAN_JAVASCRIPT },
	{ "nodejs", SCAN_JAVASCRIPT }, { 0 },
};

static uint32_t language_of(struct arena *arena, const char *name, const char *text)
{
	if (language_of_name(name) || !after_prefix(text, "#!"))
		return language_of_name(name);

	/* Dots split a version off, as in python3.11. */
	struct strings words = split(arena, text_before(arena, text, "\n"), "#!/. \t\r");

	for_each(word, words)
		if (word_find(interpreters, *word))
			return (uint32_t)word_find(interpreters, *word)->value;
	return 0;
}

const char *snippet_interpreter(uint32_t language, int root_fd)
{
	scoped_fd int bash_fd = open_in_root(root_fd, "/bin/bash", O_PATH);

	return language == SCAN_SHELL && bash_fd < 0 ? "sh" : word_name(interpreters, language);
}

int snippet_read(struct arena *arena, const char *file, struct snippet *snippet, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	if (read_input(AT_FDCWD, file, MAX_SNIPPET_BYTES, &text) < 0)
		return errno == EFBIG ? fail(err, "%s is larger than %s", file,
					     format_size(arena, MAX_SNIPPET_BYTES))
				      : fail_errno(err, "read %s", file);
	snippet->text = arena_copy(arena, text.data, text.length);
	snippet->length = text.length;
	return 0;
}

int snippet_load(struct arena *arena, const struct snippet_request *request, int root_fd,
		 struct snippet *snippet, struct error *err)
{
	const char *const *operands = strings_or_none(request->operands);

	if (!request->code && !operands[0])
		return fail(err, "give a FILE, -c CODE or -- COMMAND: see `maisbx sandbox --help`");
	if (request->is_command) {
		*snippet = (struct snippet){ .args = request->operands };
		return request->language ? fail(err, "--lang is for a FILE or -c CODE, not a command") : 0;
	}

	const char *file = request->code ? NULL : *operands++,
		   *name = file && !same(file, "-") ? base_name(file) : NULL;

	if (!file)
		*snippet = (struct snippet){ .text = request->code, .length = strlen(request->code) };
	else if (snippet_read(arena, file, snippet, err) < 0)
		return -1;
	uint32_t language =
		request->language ? request->language : language_of(arena, name ? name : "", snippet->text);

	if (!language && name)
		return fail(err, "cannot tell the language of %s: give --lang, or run a command after --",
			    file);
	language = language ? language : SCAN_PYTHON;
	snippet->source = name ? file : NULL;
	snippet->path = name && is_utf8(name) ? arena_format(arena, CODE_DIRECTORY "/%s", name)
					      : arena_format(arena, CODE_DIRECTORY "/snippet%s",
							     language_extension(language));
	*list_add(arena, &snippet->args) = snippet_interpreter(language, root_fd);
	*list_add(arena, &snippet->args) = snippet->path;
	for (; *operands; operands++)
		*list_add(arena, &snippet->args) = *operands;
	return 0;
}
