/* Every list here is read from the table that the config is decoded with. */
#include "cli/command.h"

static void add_names(struct json *parent, const char *key, const struct word *words)
{
	struct json *names = json_add(parent, key, JSON_ARRAY);

	for (; words->name; words++)
		json_add_string(names, NULL, words->name);
}

static struct json *add_feature(struct json *parent, const char *key, bool enabled)
{
	struct json *feature = json_add(parent, key, JSON_OBJECT);

	json_add_bool(feature, "enabled", enabled);
	return feature;
}

static void add_linux(struct json *os)
{
	add_names(os, "namespaces", namespace_words);
	add_names(os, "capabilities", capability_words);
	struct json *cgroup = json_add(os, "cgroup", JSON_OBJECT),
		    *seccomp = add_feature(os, "seccomp", true);
	struct json *memory_policy = json_add(os, "memoryPolicy", JSON_OBJECT);

	json_add_bool(cgroup, "v1", true);
	json_add_bool(cgroup, "v2", true);
	json_add_bool(cgroup, "systemd", true);
	json_add_bool(cgroup, "systemdUser", true);
	json_add_bool(cgroup, "rdma", true);
	add_names(seccomp, "actions", seccomp_actions);
	add_names(seccomp, "operators", seccomp_operators);
	add_names(seccomp, "archs", seccomp_architectures);
	add_names(seccomp, "knownFlags", seccomp_flags);
	add_names(seccomp, "supportedFlags", seccomp_flags);
	add_names(memory_policy, "modes", memory_policy_modes);
	add_names(memory_policy, "flags", memory_policy_flags);
	add_feature(os, "apparmor", true);
	add_feature(os, "selinux", true);
	add_feature(os, "intelRdt", false);
	add_feature(os, "netDevices", true);
	add_feature(json_add(os, "mountExtensions", JSON_OBJECT), "idmap", true);
}

static int features(const struct invocation *call, struct error *err)
{
	struct json *root = json_new(call->arena, JSON_OBJECT);

	json_add_string(root, "ociVersionMin", OCI_VERSION_MIN);
	json_add_string(root, "ociVersionMax", OCI_VERSION);
	struct json *hooks = json_add(root, "hooks", JSON_ARRAY);

	for (const struct field *stage = hook_stage_fields; stage->name; stage++)
		json_add_string(hooks, NULL, stage->name);
	json_add_strings(root, "mountOptions", mount_option_names(call->arena).items);
	add_linux(json_add(root, "linux", JSON_OBJECT));
	json_add_string(json_add(root, "annotations", JSON_OBJECT), "dev.maisbx.version", PACKAGE_VERSION);
	/* Ours can only tighten, and none of the systemd properties that we take is a restriction. */
	json_add(root, "potentiallyUnsafeConfigAnnotations", JSON_ARRAY);
	return print_json(root, JSON_INDENTED, err);
}

const struct command features_command = {
	.name = "features",
	.summary = "Print what this runtime supports, as JSON",
	.run = features,
};
