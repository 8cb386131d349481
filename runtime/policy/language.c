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

uint32_t language_of_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	for (const struct word *extension = extensions; dot && extension->name; extension++)
		if (strcasecmp(dot, extension->name) == 0)
			return (uint32_t)extension->value;
	return 0;
}

const char *language_extension(uint32_t language)
{
	return word_name(extensions, language);
}
