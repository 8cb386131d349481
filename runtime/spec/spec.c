#include "spec/spec.h"

#include <linux/mempolicy.h>
#include <linux/mount.h>
#include <linux/sched.h>
#include <sys/personality.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/set.h"
#include "spec/checks.h"

/* The kernel's default for fs.mount-max. */
#define MAX_MOUNTS 100000

// clang-format off
const struct word namespace_words[] = {
	{ "cgroup", CLONE_NEWCGROUP }, { "ipc", CLONE_NEWIPC }, { "mount", CLONE_NEWNS },
	{ "network", CLONE_NEWNET }, { "pid", CLONE_NEWPID }, { "time", CLONE_NEWTIME },
	{ "user", CLONE_NEWUSER }, { "uts", CLONE_NEWUTS },
	{ 0 },
};

const struct word memory_policy_modes[] = {
	WORD(MPOL_DEFAULT), WORD(MPOL_BIND), WORD(MPOL_INTERLEAVE), WORD(MPOL_PREFERRED), WORD(MPOL_LOCAL),
	{ "MPOL_PREFERRED_MANY", 5 }, { "MPOL_WEIGHTED_INTERLEAVE", 6 },
	{ 0 },
};

const struct word memory_policy_flags[] = {
	WORD(MPOL_F_NUMA_BALANCING), WORD(MPOL_F_RELATIVE_NODES), WORD(MPOL_F_STATIC_NODES),
	{ 0 },
};

static const struct word device_types[] = {
	{ "c", S_IFCHR }, { "u", S_IFCHR }, { "b", S_IFBLK }, { "p", S_IFIFO },
	{ 0 },
};

static const struct word personality_domains[] = { { "LINUX", PER_LINUX }, { "LINUX32", PER_LINUX32 }, { 0 } };
// clang-format on

static const struct field root_fields[] = {
	REQUIRED(root, "path", path, AS_STRING),
	FIELD(root, "readonly", readonly, AS_BOOL),
	{ 0 },
};

static const struct field hook_fields[] = {
	REQUIRED(hook, "path", path, AS_ABSOLUTE_PATH),
	FIELD(hook, "args", args, AS_STRINGS),
	FIELD(hook, "env", env, AS_OPTIONAL(AS_ENV)),
	FIELD(hook, "timeout", timeout_seconds, AS_OPTIONAL(AS_RANGE(uint32_t, 1, INT32_MAX))),
	{ 0 },
};

#define AS_HOOKS AS_LIST(AS_OBJECT(struct hook, hook_fields, NULL))

const struct field hook_stage_fields[] = {
	FIELD(hook_stages, "prestart", at[HOOK_PRESTART], AS_HOOKS),
	FIELD(hook_stages, "createRuntime", at[HOOK_CREATE_RUNTIME], AS_HOOKS),
	FIELD(hook_stages, "createContainer", at[HOOK_CREATE_CONTAINER], AS_HOOKS),
	FIELD(hook_stages, "startContainer", at[HOOK_START_CONTAINER], AS_HOOKS),
	FIELD(hook_stages, "poststart", at[HOOK_POSTSTART], AS_HOOKS),
	FIELD(hook_stages, "poststop", at[HOOK_POSTSTOP], AS_HOOKS),
	{ 0 },
};

static int check_namespace_path(const struct json *node, void *value, struct error *err)
{
	return node->length == 0 ? 0 : check_absolute_path(node, value, err);
}

static const struct field namespace_fields[] = {
	REQUIRED(namespace_spec, "type", type, AS_WORD(uint32_t, namespace_words)),
	FIELD(namespace_spec, "path", path, AS_CHECKED_STRING(check_namespace_path)),
	{ 0 },
};

static const struct field device_fields[] = {
	REQUIRED(device, "path", path, AS_ABSOLUTE_PATH),
	REQUIRED(device, "type", type, AS_WORD(uint32_t, device_types)),
	FIELD(device, "major", major, AS_RANGE(uint32_t, 0, 0xfff)),
	FIELD(device, "minor", minor, AS_RANGE(uint32_t, 0, 0xfffff)),
	FIELD(device, "fileMode", mode, AS_OPTIONAL(AS_U32)),
	FIELD(device, "uid", uid, AS_ID),
	FIELD(device, "gid", gid, AS_ID),
	{ 0 },
};

static const struct field time_offset_fields[] = {
	FIELD(time_offset, "secs", seconds, AS_I64),
	FIELD(time_offset, "nanosecs", nanoseconds, AS_RANGE(uint32_t, 0, 999999999)),
	{ 0 },
};

#define AS_TIME_OFFSET AS_OPTIONAL(AS_OBJECT(struct time_offset, time_offset_fields, NULL))

static const struct field clock_fields[] = {
	FIELD(time_offsets, "monotonic", monotonic, AS_TIME_OFFSET),
	FIELD(time_offsets, "boottime", boottime, AS_TIME_OFFSET),
	{ 0 },
};

static const struct field personality_fields[] = {
	REQUIRED(personality, "domain", domain, AS_WORD(uint32_t, personality_domains)),
	FIELD(personality, "flags", flags, AS_STRINGS),
	{ 0 },
};

static const struct field memory_policy_fields[] = {
	REQUIRED(memory_policy, "mode", mode, AS_WORD(uint32_t, memory_policy_modes)),
	FIELD(memory_policy, "flags", flags, AS_WORD_SET(uint32_t, memory_policy_flags)),
	FIELD(memory_policy, "nodes", nodes, AS_ID_SET),
	{ 0 },
};

static bool is_interface_name(const char *name)
{
	const size_t longest = 15;

	return !is_empty(name) && strlen(name) <= longest && !strpbrk(name, "/: \t\n\r\f\v") &&
	       !same(name, ".") && !same(name, "..");
}

static int decode_net_device(const struct json *node, void *value, struct error *err)
{
	const struct field fields[] = { { "name", 0, sizeof(char *), AS_STRING }, { 0 } };
	const char **name = value;

	if (schema_decode(AS_OBJECT(char *, fields, NULL), node, name, err) < 0)
		return -1;
	if (!is_interface_name(node->key) || (!is_empty(*name) && !is_interface_name(*name)))
		return json_fail(node, err,
				 "an interface's name has up to 15 bytes, and no slash, colon or space");
	return 0;
}

/* Engines write `{}` for no filter. Anything more needs a default action. */
static int decode_seccomp(const struct json *node, void *value, struct error *err)
{
	json_for_each(member, node)
		if (member->length > 0)
			return schema_decode(AS_OPTIONAL(&seccomp_schema), node, value, err);
	return node->kind == JSON_OBJECT ? 0 : json_fail(node, err, "expected an object");
}

static const struct field linux_fields[] = {
	FIELD(linux_spec, "namespaces", namespaces,
	      AS_LIST(AS_OBJECT(struct namespace_spec, namespace_fields, NULL))),
	FIELD(linux_spec, "uidMappings", uid_mappings, &id_mappings_schema),
	FIELD(linux_spec, "gidMappings", gid_mappings, &id_mappings_schema),
	FIELD(linux_spec, "timeOffsets", time_offsets, AS_OBJECT(struct time_offsets, clock_fields, NULL)),
	FIELD(linux_spec, "devices", devices, AS_LIST(AS_OBJECT(struct device, device_fields, NULL))),
	FIELD(linux_spec, "cgroupsPath", cgroups_path, AS_STRING),
	FIELD(linux_spec, "resources", resources, &resources_schema),
	FIELD(linux_spec, "rootfsPropagation", rootfs_propagation, AS_WORD(uint64_t, propagation_words)),
	FIELD(linux_spec, "seccomp", seccomp, AS_CUSTOM(void *, decode_seccomp)),
	FIELD(linux_spec, "sysctl", sysctls, AS_MAP(AS_STRING)),
	FIELD(linux_spec, "maskedPaths", masked_paths, AS_LIST(AS_ABSOLUTE_PATH)),
	FIELD(linux_spec, "readonlyPaths", readonly_paths, AS_LIST(AS_ABSOLUTE_PATH)),
	FIELD(linux_spec, "personality", personality,
	      AS_OPTIONAL(AS_OBJECT(struct personality, personality_fields, NULL))),
	FIELD(linux_spec, "memoryPolicy", memory_policy,
	      AS_OPTIONAL(AS_OBJECT(struct memory_policy, memory_policy_fields, NULL))),
	FIELD(linux_spec, "mountLabel", mount_label, AS_STRING),
	FIELD(linux_spec, "netDevices", net_devices, AS_MAP(AS_CUSTOM(char *, decode_net_device))),
	FIELD(linux_spec, "intelRdt", intel_rdt, AS_TREE),
	{ 0 },
};

static struct strings distinct_paths(struct arena *arena, struct strings paths)
{
	scoped_set struct set seen = { 0 };
	struct strings distinct = { 0 };

	for_each(path, paths) {
		const char *plain = path_join(arena, "/", *path);

		if (set_add(&seen, plain))
			*list_add(arena, &distinct) = plain;
	}
	return distinct;
}

static int check_linux(const struct json *node, void *value, struct error *err)
{
	struct linux_spec *os = value;

	for_each(device, os->devices)
		device->path = path_join(node->arena, "/", device->path);
	os->masked_paths = distinct_paths(node->arena, os->masked_paths);
	if (os->cgroups_path && path_climbs(os->cgroups_path))
		return member_fail(node, "cgroupsPath", err, "must not contain \"..\"");
	if (os->personality && os->personality->flags.count > 0)
		return member_fail(schema_member(node, "personality"), "flags", err, "no flag is defined");
	if (os->intel_rdt)
		return member_fail(node, "intelRdt", err, UNSUPPORTED);
	return 0;
}

static int check_host_name(const struct json *node, void *value, struct error *err)
{
	return node->length > 64 ? json_fail(node, err, "is longer than 64 bytes") : 0;
}

static const struct field spec_fields[] = {
	FIELD(spec, "ociVersion", version, AS_STRING),
	REQUIRED(spec, "root", root, AS_OBJECT(struct root, root_fields, NULL)),
	FIELD(spec, "hostname", hostname, AS_CHECKED_STRING(check_host_name)),
	FIELD(spec, "domainname", domainname, AS_CHECKED_STRING(check_host_name)),
	FIELD(spec, "mounts", mounts, AS_LIST_UP_TO(MAX_MOUNTS, &mount_schema)),
	FIELD(spec, "hooks", hooks, AS_OBJECT(struct hook_stages, hook_stage_fields, NULL)),
	FIELD(spec, "annotations", annotations, AS_MAP(AS_STRING)),
	FIELD(spec, "linux", os, AS_OBJECT(struct linux_spec, linux_fields, check_linux)),
	REQUIRED(spec, "process", process, AS_OPTIONAL(&process_schema)),
	{ 0 },
};

static int finish_spec(const struct json *node, void *value, struct error *err)
{
	struct spec *spec = value;
	int64_t **pids = &spec->os.resources.pids.limit;

	/* Until version 1.3 of the specification, a limit of 0 meant none. */
	if (*pids && **pids == 0 && (!spec->version || strverscmp(spec->version, "1.3") < 0))
		*pids = NULL;
	return spec_check(node, spec, err);
}

int spec_decode(const struct json *root, struct spec **spec, struct error *err)
{
	return schema_decode(AS_OPTIONAL(AS_OBJECT(struct spec, spec_fields, finish_spec)), root, spec, err);
}

struct namespace_spec *spec_namespace(const struct spec *spec, uint32_t type)
{
	for_each(namespace, spec->os.namespaces)
		if (namespace->type == type)
			return namespace;
	return NULL;
}

bool spec_creates_namespace(const struct spec *spec, uint32_t type)
{
	const struct namespace_spec *namespace = spec_namespace(spec, type);

	return namespace && is_empty(namespace->path);
}

const char *spec_annotation(const struct spec *spec, const char *key)
{
	for_each(annotation, spec->annotations)
		if (same(annotation->key, key))
			return annotation->value;
	return NULL;
}
