#include "find/packages.h"

#include <fnmatch.h>

#include "base/file.h"
#include "base/path.h"
#include "base/set.h"
#include "find/document.h"

#define MAX_LIST_BYTES (64 * MIB)
#define REQUIREMENTS (&package_lists[0])
#define SITE_PACKAGES "site-packages"
#define DIST_INFO ".dist-info"

// clang-format off
const struct package_list package_lists[] = {
	{ "requirements.txt", "PyPI" }, { "poetry.lock", "PyPI" }, { "uv.lock", "PyPI" },
	{ "pdm.lock", "PyPI" }, { "Pipfile.lock", "PyPI" },
	{ "package-lock.json", "npm" }, { "yarn.lock", "npm" }, { "pnpm-lock.yaml", "npm" }, { "bun.lock", "npm" },
	{ "Cargo.lock", "crates.io" }, { "go.mod", "Go" }, { "Gemfile.lock", "RubyGems" },
	{ "composer.lock", "Packagist" }, { "gradle.lockfile", "Maven" }, { "packages.lock.json", "NuGet" },
	{ "pubspec.lock", "Pub" }, { "mix.lock", "Hex" }, { "renv.lock", "CRAN" },
	{ 0 },
};
// clang-format on

static const struct package_list *list_named(const char *path)
{
	for (const struct package_list *list = package_lists; list->format; list++)
		if (same(base_name(path), list->format))
			return list;
	return fnmatch("*requirements*.txt", base_name(path), 0) == 0 ||
			       fnmatch("constraints*.txt", base_name(path), 0) == 0 ||
			       fnmatch("*/requirements/*.txt", path, 0) == 0
		       ? REQUIREMENTS
		       : NULL;
}

bool is_package_list(const char *path)
{
	return list_named(path) != NULL;
}

const struct package_list *package_list_of(const struct source *source)
{
	return list_named(source->name) ? list_named(source->name) : REQUIREMENTS;
}

uint32_t package_line(const struct source *source, const char *package)
{
	const char *at = same(base_name(source->name), SITE_PACKAGES) ? NULL : source->text;
	uint32_t line = 1;

	while (at && (at = strcasestr(at, package)) &&
	       ((at > source->text && strchr(LETTERS DIGITS "-_.", at[-1])) ||
		strspn(at + strlen(package), LETTERS DIGITS "-_.") > 0))
		at++;
	for (const char *c = source->text; at && c < at; c++)
		line += *c == '\n';
	return line;
}

static void add_list(struct code *code, const char *path);

/* The scanner sees a copy, from where `-r base.txt` leads nowhere. */
static void add_included(struct code *code, const struct source *source)
{
	struct strings lines = split(code->arena, source->text, "\r\n");

	for_each(line, lines) {
		const char *option = *line + strspn(*line, " \t");
		const char *rest = after_prefix(option, after_prefix(option, "--") ? "--requirement" : "-r");

		if (!rest)
			continue;
		const char *name = text_before(code->arena, rest + strspn(rest, " \t="), " \t");

		add_list(code, path_normalise(
				       code->arena,
				       path_join(code->arena, path_parent(code->arena, source->name), name)));
	}
}

static void add_list(struct code *code, const char *path)
{
	scoped_buffer struct buffer text = { 0 };

	for_each(known, code->sources)
		if ((*known)->language == SCAN_PACKAGES && same((*known)->name, path))
			return;
	if (!document_read(code, path, MAX_LIST_BYTES, &text))
		return;
	const struct source *source =
		code_add(code, (struct source){ path, text.data, text.length, SCAN_PACKAGES }, AS_SCRIPT);

	if (source && package_list_of(source) == REQUIREMENTS)
		add_included(code, source);
}

static struct strings names_in(struct code *code, const char *directory)
{
	scoped_fd int fd =
		code_step(code) ? open_in_root(code->root_fd, directory, O_RDONLY | O_DIRECTORY) : -1;
	struct strings names = { 0 };

	if (fd >= 0 && list_directory(code->arena, fd, DT_UNKNOWN, &names) < 0)
		code_skip(code, "%s is not a directory that can be read", directory);
	return names;
}

/* An installed package has a directory NAME-VERSION.dist-info, with no dash in its name. */
static void add_installed(struct code *code, const char *directory)
{
	struct strings names = names_in(code, directory);
	scoped_buffer struct buffer text = { 0 };

	for_each(name, names) {
		const char *dash = strchrnul(*name, '-'), *end = strrchr(*name, '.');

		if (same(end, DIST_INFO) && dash < end)
			buffer_add_text(&text, arena_format(code->arena, "%.*s==%.*s\n", (int)(dash - *name),
							    *name, (int)(end - dash - 1), dash + 1));
	}
	if (text.length > 0)
		code_add(code, (struct source){ directory, text.data, text.length, SCAN_PACKAGES },
			 AS_SCRIPT);
}

void find_packages_below(struct code *code, const char *path)
{
	struct strings pending = { 0 };
	scoped_set struct set seen = { 0 };

	*list_add(code->arena, &pending) = path;
	for (size_t next = 0; next < pending.count; next++) {
		const char *place = pending.items[next];

		if (list_named(place))
			add_list(code, place);
		else if (same(base_name(place), SITE_PACKAGES) && set_add(&seen, code_real_path(code, place)))
			add_installed(code, code_real_path(code, place));
		/* What a package's own lock file lists is not installed with it. */
		if (same(base_name(place), SITE_PACKAGES) || same(base_name(place), "node_modules") ||
		    same(base_name(place), ".git") || !S_ISDIR(code_mode(code, place)) ||
		    !set_add(&seen, code_real_path(code, place)))
			continue;
		struct strings names = names_in(code, place);

		for_each(name, names)
			*list_add(code->arena, &pending) = path_join(code->arena, place, *name);
	}
}

static void add_virtualenv(struct code *code, const char *directory)
{
	struct strings versions = names_in(code, path_join(code->arena, directory, "lib"));

	for_each(version, versions)
		add_installed(code,
			      arena_format(code->arena, "%s/lib/%s/" SITE_PACKAGES, directory, *version));
}

void find_packages_for_command(struct code *code, const char *cwd, struct strings env)
{
	struct strings names = names_in(code, cwd);

	for_each(name, names) {
		const char *path = path_join(code->arena, cwd, *name);

		if (list_named(path))
			add_list(code, path);
		else if (strstr(*name, "env") && code_mode(code, path_join(code->arena, path, "pyvenv.cfg")))
			add_virtualenv(code, path);
	}
	if (!is_empty(env_find(env, "VIRTUAL_ENV")))
		add_virtualenv(code, path_join(code->arena, cwd, env_find(env, "VIRTUAL_ENV")));
}
