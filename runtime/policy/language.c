#include "policy/language.h"

#include <strings.h>

const struct word scan_language_words[] = {
	{ "python", SCAN_PYTHON },
	{ "shell", SCAN_SHELL },
	{ "javascript", SCAN_JAVASCRIPT },
	{ 0 },
};

/* The first of each language names code that has no file name. */
static const struct word extensions[] = {
	{ ".py", SCAN_PYTHON },	     { ".pyw", SCAN_PYTHON },
	{ ".sh", SCAN_SHELL },	     { ".bash", SCAN_SHELL },
	{ ".js", SCAN_JAVASCRIPT },  { ".mjs", SCAN_JAVASCRIPT },
	{ ".cjs", SCAN_JAVASCRIPT }, { 0 },
};

// clang-format off
static const struct {
	const char *extension, *language;
} unscanned_extensions[] = {
	{ ".ts", "TypeScript" }, { ".tsx", "TypeScript" }, { ".mts", "TypeScript" }, { ".cts", "TypeScript" },
	{ ".jsx", "JSX" }, { ".vue", "Vue" }, { ".svelte", "Svelte" }, { ".ipynb", "a notebook" },
	{ ".pyx", "Cython" }, { ".pl", "Perl" }, { ".pm", "Perl" }, { ".rb", "Ruby" },
	{ ".php", "PHP" }, { ".lua", "Lua" }, { ".r", "R" }, { ".jl", "Julia" },
	{ ".tcl", "Tcl" }, { ".awk", "AWK" }, { ".zsh", "Zsh" }, { ".ksh", "Korn shell" },
	{ ".csh", "C shell" }, { ".fish", "fish" }, { ".ps1", "PowerShell" }, { ".bat", "a batch file" },
	{ ".cmd", "a batch file" }, { ".c", "C" }, { ".cc", "C++" }, { ".cpp", "C++" },
	{ ".cxx", "C++" }, { ".cs", "C#" }, { ".go", "Go" }, { ".rs", "Rust" },
	{ ".java", "Java" }, { ".kt", "Kotlin" }, { ".kts", "Kotlin" }, { ".scala", "Scala" },
	{ ".groovy", "Groovy" }, { ".swift", "Swift" },
};
// clang-format on

uint32_t language_of_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	for (const struct word *extension = extensions; dot && extension->name; extension++)
		if (strcasecmp(dot, extension->name) == 0)
			return (uint32_t)extension->value;
	return 0;
}

const char *unscanned_language_of_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	for_each_row(row, unscanned_extensions)
		if (dot && strcasecmp(dot, row->extension) == 0)
			return row->language;
	return NULL;
}

const char *language_extension(uint32_t language)
{
	return word_name(extensions, language);
}
