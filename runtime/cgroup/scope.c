#include "cgroup/scope.h"

#include <linux/magic.h>

#include "base/clock.h"
#include "base/subprocess.h"
#include "cgroup/driver.h"

#define REMOVAL_TIMEOUT_MS (3 * SECOND_MS)

static const struct field scope_fields[] = {
	FIELD(scope, "unit", unit, AS_STRING),
	FIELD(scope, "slice", slice, AS_STRING),
	FIELD(scope, "of_user", of_user, AS_BOOL),
	{ 0 },
};

const struct schema scope_schema = OBJECT_SCHEMA(struct scope, scope_fields, NULL);

int scope_name(struct arena *arena, const char *path, const char *id, bool of_user, struct scope *scope,
	       struct error *err)
{
	char *name = is_empty(path) ? arena_format(arena, ":maisbx:%s", id) : arena_format(arena, "%s", path);
	const char *slice = strsep(&name, ":"), *prefix = strsep(&name, ":");

	if (is_empty(name) || strchr(name, ':') || (!is_empty(slice) && !ends_with(slice, ".slice")))
		return fail(err,
			    "linux.cgroupsPath: with --systemd-cgroup it is slice:prefix:name, not \"%s\"",
			    path);
	if (ends_with(name, ".slice"))
		return fail(err,
			    "linux.cgroupsPath: the container's own unit must be a scope, not the slice %s",
			    name);
	*scope = (struct scope){
		.unit = arena_format(arena, "%s-%s.scope", prefix, name),
		.slice = !is_empty(slice) ? slice
			 : of_user	  ? "user.slice"
					  : "system.slice",
		.of_user = of_user,
	};
	return 0;
}

int scope_locate(struct arena *arena, pid_t pid, struct cgroup *cgroup, struct error *err)
{
	scoped_fd int root_fd = open_directory(AT_FDCWD, CGROUP_ROOT);
	const char *path;

	if (is_on_filesystem(root_fd, CGROUP2_SUPER_MAGIC))
		return cgroup_of_process(arena, pid, cgroup, err);
	if (cgroup_path_of_process(arena, pid, "name=systemd", &path, err) < 0 ||
	    cgroup_locate(arena, path, cgroup, err) < 0)
		return -1;
	/* At each reload systemd would allow every device again, so the rules go where it does not look. */
	for_each(dir, cgroup->dirs)
		if (same(dir->controllers, "devices"))
			dir->path = arena_format(arena, "%s.devices", dir->path);
	return 0;
}

/* In the hierarchy that systemd tracks processes by. */
static const struct cgroup_dir *own_dir(const struct cgroup *cgroup)
{
	return cgroup_dir_for(cgroup, "name=systemd");
}

const char *scope_subgroup(const struct scope *scope, const struct cgroup *cgroup)
{
	const struct cgroup_dir *dir = own_dir(cgroup);
	const char *found = dir ? strstr(dir->path, scope->unit) : NULL;

	return found ? found + strlen(scope->unit) : NULL;
}

static int ask(const char *helper, const struct scope *scope, const char *verb, const char *const *words,
	       struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct strings args =
		strings_from(&arena, (const char *[]){ SYSTEMD_HELPER, scope->of_user ? "user" : "system",
						       verb, scope->unit, NULL });

	for (; *words; words++)
		*list_add(&arena, &args) = *words;

	scoped_subprocess struct subprocess run = { .path = helper, .args = args.items };

	return subprocess_check(&run, err) < 0 ? fail_while(err, "systemd: %s %s", verb, scope->unit) : 0;
}

int scope_start(const char *helper, const struct scope *scope, pid_t pid, struct strings properties,
		struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct strings words =
		strings_from(&arena, (const char *[]){ scope->slice, arena_format(&arena, "%d", pid), NULL });

	for_each(word, properties)
		*list_add(&arena, &words) = *word;
	return ask(helper, scope, "start", words.items, err);
}

int scope_attach(const char *helper, const struct scope *scope, const char *subgroup, pid_t pid,
		 struct error *err)
{
	scoped_mem char *number = xformat("%d", pid);

	return ask(helper, scope, "attach", (const char *[]){ subgroup, number, NULL }, err);
}

int scope_keep_limits(const char *helper, const struct scope *scope, const struct cgroup *cgroup,
		      struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct strings words = scope_limits(&arena, cgroup);

	/* systemd leaves alone the groups below a scope. */
	if (words.count == 0 || !is_empty(scope_subgroup(scope, cgroup)))
		return 0;
	return ask(helper, scope, "set", words.items, err);
}

void scope_await_removal(const struct scope *scope, const struct cgroup *cgroup)
{
	uint64_t deadline = now_ms() + REMOVAL_TIMEOUT_MS;

	if (!same(scope_subgroup(scope, cgroup), ""))
		return;
	scoped_mem char *path = xformat(CGROUP_ROOT "/%s", own_dir(cgroup)->path);

	while (file_exists(AT_FDCWD, path) && pause_before_retry(deadline))
		;
}
