#include "base/embedded.h"

#include "base/text.h"

/* Makefile.am lists the same files as this object's dependencies. */
#define EMBEDDED_FILES(X) \
	X(default_profile, "seccomp-profiles/default.json") \
	X(strict_profile, "seccomp-profiles/strict.json") \
	X(default_template, "bundle-templates/default.json") \
	X(python_template, "bundle-templates/python.json") \
	X(node_template, "bundle-templates/node.json") \
	X(shell_template, "bundle-templates/shell.json") \
	X(rootless_template, "bundle-templates/rootless.json") \
	X(sandbox_template, "bundle-templates/sandbox.json")

#define ROW(symbol, path) { path, embedded_##symbol },

EMBEDDED_FILES(EMBED)

static const struct {
	const char *path, *text;
} files[] = { EMBEDDED_FILES(ROW) };

const char *embedded_file(const char *path)
{
	for_each_row(file, files)
		if (same(file->path, path))
			return file->text;
	return NULL;
}
