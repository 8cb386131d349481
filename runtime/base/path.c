#include "base/path.h"

const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_beside(struct arena *arena, const char *path, const char *name)
{
	return arena_format(arena, "%.*s%s", (int)(base_name(path) - path), path, name);
}

const char *path_join(struct arena *arena, const char *directory, const char *path)
{
	scoped_arena struct arena scratch = { 0 };
	scoped_buffer struct buffer joined = { 0 };
	const char *whole = arena_format(&scratch, "%s/%s", path[0] == '/' ? "" : directory, path);
	struct strings components = split(&scratch, whole, "/");

	for_each(component, components) {
		if (same(*component, "."))
			continue;
		buffer_add_text(&joined, "/");
		buffer_add_text(&joined, *component);
	}
	return joined.data ? arena_copy(arena, joined.data, joined.length) : "/";
}

const char *path_normalise(struct arena *arena, const char *path)
{
	struct strings parts = split(arena, path, "/");
	char *result = arena_alloc(arena, strlen(path) + 2), *end = result;

	for (const char *const *part = strings_or_none(parts); *part; part++) {
		if (same(*part, ".."))
			*(end = end > result ? strrchr(result, '/') : result) = '\0';
		else if (!same(*part, "."))
			end = stpcpy(stpcpy(end, "/"), *part);
	}
	return end > result ? result : "/";
}

bool path_is_within(const char *path, const char *top)
{
	const char *rest = after_prefix(path, top);

	return rest && (*rest == '\0' || *rest == '/' || same(top, "/"));
}

bool path_climbs(const char *path)
{
	return path_is_within(path, "..") || strstr(path, "/../") || ends_with(path, "/..");
}

const char *path_parent(struct arena *arena, const char *path)
{
	return path_join(arena, "/", path_beside(arena, path, ""));
}

bool is_name_or_absolute(const char *path)
{
	return path[0] == '/' || !strchr(path, '/');
}
