/* Settings that are each well formed, but contradict one another. */
#include <linux/sched.h>

#include "base/path.h"
#include "spec/checks.h"
#include "spec/spec.h"

/* A name that ends in a slash stands for all below it. */
static const struct word namespaced_sysctls[] = {
	{ "kernel/msgmax", CLONE_NEWIPC },     { "kernel/msgmnb", CLONE_NEWIPC },
	{ "kernel/msgmni", CLONE_NEWIPC },     { "kernel/sem", CLONE_NEWIPC },
	{ "kernel/shmall", CLONE_NEWIPC },     { "kernel/shmmax", CLONE_NEWIPC },
	{ "kernel/shmmni", CLONE_NEWIPC },     { "kernel/shm_rmid_forced", CLONE_NEWIPC },
	{ "fs/mqueue/", CLONE_NEWIPC },	       { "net/", CLONE_NEWNET },
	{ "kernel/domainname", CLONE_NEWUTS }, { "user/", CLONE_NEWUSER },
};

const char *sysctl_path(struct arena *arena, const char *key)
{
	char *path = arena_format(arena, "%s", key);

	/* As in sysctl.d(5): when a dot comes first, dots separate and a slash stands for a dot. */
	if (key[strcspn(key, "./")] == '.')
		for (char *c = path; (c = strpbrk(c, "./")); c++)
			*c = *c == '.' ? '/' : '.';
	return path;
}

uint32_t sysctl_namespace(const char *path)
{
	if (path_climbs(path) || strstr(path, "//"))
		return 0;
	for_each_row(known, namespaced_sysctls)
		if (same(path, known->name) ||
		    (ends_with(known->name, "/") && after_prefix(path, known->name)))
			return (uint32_t)known->value;
	return 0;
}

bool id_on_host(struct id_mappings mappings, uint32_t id, uint32_t *host_id)
{
	for_each(range, mappings) {
		if (id >= range->container_id && id - range->container_id < range->size) {
			*host_id = range->host_id + (id - range->container_id);
			return true;
		}
	}
	return false;
}

static bool id_is_mapped(struct id_mappings mappings, uint32_t id)
{
	return id_on_host(mappings, id, &(uint32_t){ 0 });
}

static int require_namespace(const struct json *node, const struct spec *spec, uint32_t type,
			     struct error *err)
{
	if (!spec_namespace(spec, type))
		return json_fail(node, err, "needs a %s namespace in linux.namespaces",
				 word_name(namespace_words, type));
	return 0;
}

static int check_namespaces(const struct json *root, const struct spec *spec, struct error *err)
{
	const struct json *os = schema_member(root, "linux");

	for_each(namespace, spec->os.namespaces)
		if (spec_namespace(spec, namespace->type) != namespace)
			return member_fail(os, "namespaces", err, "%s is listed twice",
					   word_name(namespace_words, namespace->type));
	if ((spec->os.time_offsets.monotonic || spec->os.time_offsets.boottime) &&
	    !spec_creates_namespace(spec, CLONE_NEWTIME))
		return member_fail(os, "timeOffsets", err, "needs a new time namespace in linux.namespaces");
	if (!is_empty(spec->hostname))
		return require_namespace(schema_member(root, "hostname"), spec, CLONE_NEWUTS, err);
	if (!is_empty(spec->domainname))
		return require_namespace(schema_member(root, "domainname"), spec, CLONE_NEWUTS, err);
	return 0;
}

static int check_sysctls(const struct json *root, const struct spec *spec, struct error *err)
{
	const struct json *sysctls = schema_member(schema_member(root, "linux"), "sysctl");

	json_for_each(node, spec->os.sysctls.count > 0 ? sysctls : NULL) {
		uint32_t type = sysctl_namespace(sysctl_path(root->arena, node->key));

		if (node->kind == JSON_NULL)
			continue;
		if (!type)
			return json_fail(node, err, "is not in a separate kernel namespace");
		if (require_namespace(node, spec, type, err) < 0)
			return -1;
	}
	return 0;
}

static bool ranges_overlap(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size)
{
	return a < b + b_size && b < a + a_size;
}

static int check_mappings(const struct json *root, const struct spec *spec, const char *key,
			  struct id_mappings mappings, uint32_t process_id, struct error *err)
{
	const size_t kernel_limit = 340;
	const struct json *os = schema_member(root, "linux"), *node = schema_member(os, key);

	if (mappings.count == 0 && spec_creates_namespace(spec, CLONE_NEWUSER))
		return member_fail(os, "namespaces", err, "a new user namespace needs linux.%s", key);
	if (mappings.count == 0)
		return 0;
	if (mappings.count > kernel_limit)
		return json_fail(node, err, "has more than %zu ranges", kernel_limit);
	for_each(range, mappings)
		for (const struct id_mapping *other = mappings.items; other < range; other++)
			if (ranges_overlap(range->container_id, range->size, other->container_id,
					   other->size) ||
			    ranges_overlap(range->host_id, range->size, other->host_id, other->size))
				return json_fail(node, err, "two ranges overlap");
	if (!id_is_mapped(mappings, process_id))
		return json_fail(node, err, "does not map %u, which process.user has", process_id);
	return require_namespace(node, spec, CLONE_NEWUSER, err);
}

int spec_check(const struct json *root, const struct spec *spec, struct error *err)
{
	const struct user *user = &spec->process->user;
	const struct memory_limits *memory = &spec->os.resources.memory;

	if (is_empty(spec->root.path))
		return member_fail(schema_member(root, "root"), "path", err, "is empty");
	if (memory->swap > 0 && memory->limit == 0)
		return fail(err, "linux.resources.memory.swap: needs a memory limit");
	for_each(mount, spec->mounts)
		if ((mount->kind & MOUNT_IDMAP) &&
		    (mount->uid_mappings.count == 0 || mount->gid_mappings.count == 0) &&
		    (mount->uid_mappings.count + mount->gid_mappings.count > 0 ||
		     !spec_namespace(spec, CLONE_NEWUSER)))
			return fail(
				err,
				"mounts[%td]: an id-mapped mount needs uidMappings and gidMappings, or neither and a user namespace",
				mount - spec->mounts.items);
	if (check_namespaces(root, spec, err) < 0 || check_sysctls(root, spec, err) < 0 ||
	    check_mappings(root, spec, "uidMappings", spec->os.uid_mappings, user->uid, err) < 0)
		return -1;
	return check_mappings(root, spec, "gidMappings", spec->os.gid_mappings, user->gid, err);
}
