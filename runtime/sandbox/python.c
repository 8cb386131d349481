#include "sandbox/python.h"

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/subprocess.h"
#include "network/presets.h"

/* What every sandbox has of the host's, at the same path. */
static const char *const system_directories[] = { "/usr", "/bin",   "/sbin",
						  "/lib", "/lib64", "/etc/alternatives" };
/* A link in these leads somewhere else in the sandbox. */
static const char *const kernel_directories[] = { "/dev", "/proc", "/sys" };

static bool is_in_system(const char *path)
{
	for_each_row(directory, system_directories)
		if (path_is_within(path, *directory))
			return true;
	return false;
}

const char *python_read_setting(struct arena *arena, const char *text, const char *key)
{
	struct strings lines = split(arena, text, "\r\n");

	for_each(line, lines) {
		const char *rest = after_prefix(*line, key);

		if (rest && rest[strspn(rest, " ")] == '=')
			return rest + strspn(rest, " =");
	}
	return NULL;
}

/* Whether it is there, with no symlink on the way to it. */
static bool is_real(struct arena *arena, const char *path)
{
	return file_exists(AT_FDCWD, path) && trace_path(arena, path).links.count == 0;
}

static void need(struct arena *arena, struct virtualenv *venv, const char *path)
{
	if (is_real(arena, path))
		*list_add(arena, &venv->needs) = path;
}

/*
 * Code could have written the link that leads here. So it must end at PREFIX/bin/NAME beside a standard
 * library in PREFIX/lib/NAME, and all that it gains is that interpreter, without the packages that were added
 * to it.
 */
static bool share_installation(struct arena *arena, struct virtualenv *venv, const char *program)
{
	const char *name = base_name(program), *bin = path_parent(arena, program),
		   *prefix = path_parent(arena, bin);
	const char *lib = path_join(arena, prefix, "lib"), *library = path_join(arena, lib, name);

	if (!same(base_name(bin), "bin") || !(after_prefix(name, "python") || after_prefix(name, "pypy")) ||
	    !is_real(arena, program) || !is_real(arena, path_join(arena, library, "os.py")))
		return false;
	venv->prefix = prefix;
	venv->hidden = path_join(arena, library, "site-packages");
	need(arena, venv, program);
	need(arena, venv, arena_format(arena, "%s/include/%s", prefix, name));
	/* Conda's Python takes even zlib from there. Any other PREFIX can be someone's ~/.local. */
	if (is_real(arena, path_join(arena, prefix, "conda-meta"))) {
		need(arena, venv, lib);
		return true;
	}
	need(arena, venv, library);

	scoped_fd int lib_fd = open_directory(AT_FDCWD, lib);
	struct strings names = { 0 };

	list_directory(arena, lib_fd, DT_UNKNOWN, &names);
	for_each(file, names)
		if (after_prefix(*file, "libpython") && strstr(*file, ".so"))
			need(arena, venv, path_join(arena, lib, *file));
	return true;
}

static bool add_links(struct arena *arena, struct virtualenv *venv, struct shares shares, struct route route)
{
	for_each(link, route.links) {
		const char *text = read_link(arena, *link);

		for_each_row(directory, kernel_directories)
			if (path_is_within(*link, *directory))
				return false;
		if (text && !is_in_system(*link) && !same(shares_place_of(arena, shares, *link), *link))
			*list_add(arena, &venv->links) = (struct pair){ *link, text };
	}
	return true;
}

static struct virtualenv plan(struct arena *arena, struct shares shares, const struct share *share,
			      const char *settings)
{
	struct virtualenv venv = { .path = share->destination };
	const char *source = resolve_path(arena, share->source),
		   *home = python_read_setting(arena, settings, "home");
	struct route route = trace_path(arena, path_join(arena, source, "bin/python3"));

	/* With `venv --copies`, only the settings lead to the standard library. */
	if (route.links.count == 0 && home && home[0] == '/')
		route = trace_path(arena, path_join(arena, home, "python3"));
	bool is_shown = is_in_system(route.end) || path_is_within(route.end, source) ||
			same(shares_place_of(arena, shares, route.end), route.end);

	if (!add_links(arena, &venv, shares, route) ||
	    (!is_shown && !share_installation(arena, &venv, route.end)))
		return (struct virtualenv){
			.warning = arena_format(
				arena,
				"the virtualenv %s is not used, as %s is no Python installation that "
				"maisbx knows: if you trust it, add --ro %s",
				share->text, route.end, path_parent(arena, path_parent(arena, route.end))),
		};
	if (venv.prefix && same(python_read_setting(arena, settings, "include-system-site-packages"), "true"))
		venv.warning =
			arena_format(arena, "the virtualenv %s lacks the packages of its Python: add --ro %s",
				     share->text, venv.prefix);
	return venv;
}

struct virtualenv python_find_virtualenv(struct arena *arena, struct shares shares)
{
	struct virtualenv venv = { 0 };

	for_each(share, shares) {
		scoped_fd int fd = venv.path ? -1 : open(share->source, O_PATH | O_DIRECTORY | O_CLOEXEC);
		scoped_buffer struct buffer settings = { 0 };

		if (fd >= 0 && read_regular_file_in_root(fd, "pyvenv.cfg", MIB, &settings) == 0)
			venv = plan(arena, shares, share, settings.data);
	}
	return venv;
}

/* The sandbox's own PATH, not ours. */
static const char *find_in_system(struct arena *arena, const char *name)
{
	struct strings directories = split(arena, DEFAULT_PATH, ":");

	for_each(directory, directories) {
		const char *path = path_join(arena, *directory, name);

		if (access(path, X_OK) == 0)
			return path;
	}
	return NULL;
}

struct python_stand_ins python_find_stand_ins(struct arena *arena)
{
	const char *python3 = find_in_system(arena, "python3");
	struct python_stand_ins found = { .python = find_in_system(arena, "python") ? NULL : python3 };
	struct strings wheels = { 0 };

	if (python3 && !find_in_system(arena, "pip"))
		wheels = find_matches(arena, PIP_WHEELS);
	if (wheels.count > 0)
		found.pip = arena_format(arena,
					 "#!%s\nimport sys\nsys.path[0] = '%s'\n"
					 "from pip._internal.cli.main import main\nsys.exit(main())\n",
					 python3, wheels.items[wheels.count - 1]);
	return found;
}
