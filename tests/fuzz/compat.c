#include <assert.h>

#include "base/path.h"
#include "cgroup/scope.h"
#include "targets.h"

static struct error err;

static void systemd_annotation(struct arena *arena, const char *text, size_t length)
{
	const char *value = strchr(text, '=');
	struct pair annotation = {
		arena_format(arena, "org.systemd.property.%.*s", (int)strcspn(text, "="), text),
		value ? value + 1 : "",
	};
	struct strings words = { 0 };

	if (scope_properties(arena, &(struct spec){ .annotations = { &annotation, 1, 1 } }, &words, &err) ==
	    0)
		assert(words.count == 3 && !after_prefix(words.items[0], "Exec"));
}

static void subgroup_choice(struct arena *arena, const char *text, size_t length)
{
	struct cgroup cgroup = cgroup_plan(arena, 1, "2:cpu,cpuacct:/\n1:pids:/\n", "/box");

	if (cgroup_choose_subgroup(arena, &cgroup, text, &err) == 0)
		for_each(dir, cgroup.dirs)
			assert(!path_climbs(dir->path) && path_is_within(strchr(dir->path, '/'), "/box"));
}

// clang-format off
FUZZ_TARGETS(
	{ "systemd_annotation", systemd_annotation, "After=['a.service', 'b.service']" },
	{ "subgroup_choice", subgroup_choice, "cpu,pids:a/./b" }
);
// clang-format on
