/* config.json as typed values. Decoding validates all of it and has no side effects. */
#pragma once

#include "spec/mount.h"
#include "spec/process.h"
#include "spec/resources.h"
#include "spec/seccomp.h"

#define OCI_VERSION_MIN "1.0.0"
#define OCI_VERSION "1.3.0"

struct root {
	const char *path;
	bool readonly;
};

struct hook {
	const char *path;
	struct strings args;
	struct strings *env; /* NULL to inherit */
	uint32_t *timeout_seconds;
};
struct hooks LIST(struct hook);

enum hook_stage {
	HOOK_PRESTART,
	HOOK_CREATE_RUNTIME,
	HOOK_CREATE_CONTAINER,
	HOOK_START_CONTAINER,
	HOOK_POSTSTART,
	HOOK_POSTSTOP,
	HOOK_STAGES,
};

struct hook_stages {
	struct hooks at[HOOK_STAGES];
};

struct namespace_spec {
	uint32_t type;	  /* a CLONE_NEW* flag */
	const char *path; /* empty for a new namespace */
};

struct device {
	const char *path;
	uint32_t type; /* S_IFCHR, S_IFBLK or S_IFIFO */
	uint32_t major, minor, uid, gid;
	uint32_t *mode;
};

struct time_offset {
	int64_t seconds;
	uint32_t nanoseconds;
};

struct time_offsets {
	struct time_offset *monotonic, *boottime;
};

struct personality {
	uint32_t domain;
	struct strings flags;
};

struct memory_policy {
	uint32_t mode, flags;
	const char *nodes;
};

struct net_device {
	const char *host_name;
	const char *name; /* in the container; empty to keep the host's */
};

struct linux_spec {
	struct LIST(struct namespace_spec) namespaces;
	struct id_mappings uid_mappings, gid_mappings;
	struct time_offsets time_offsets;
	struct LIST(struct device) devices;
	const char *cgroups_path;
	struct resources resources;
	uint64_t rootfs_propagation; /* MS_* flags, or 0 */
	struct seccomp_profile *seccomp;
	struct pairs sysctls;
	struct strings masked_paths, readonly_paths;
	struct personality *personality;
	struct memory_policy *memory_policy;
	const char *mount_label;
	struct LIST(struct net_device) net_devices;
	const struct json *intel_rdt;
};

struct spec {
	const char *version;
	struct root root;
	struct process *process;
	const char *hostname, *domainname;
	struct LIST(struct mount) mounts;
	struct hook_stages hooks;
	struct pairs annotations;
	struct linux_spec os; /* `linux`, a name that the compiler has taken */

	/* Only a trust level sets these. */
	struct seccomp_profile *extra_seccomp;
	bool isolate_network, basic_devices_only;
	bool root_was_writable; /* until the level made it read-only */
};

extern const struct word namespace_words[], memory_policy_modes[], memory_policy_flags[];
/* In the order of `enum hook_stage`. */
extern const struct field hook_stage_fields[];

int spec_decode(const struct json *root, struct spec **spec, struct error *err);
/* The rules that span several parts of the config. */
int spec_check(const struct json *root, const struct spec *spec, struct error *err);

/* NULL when the container shares the caller's namespace of this type. */
struct namespace_spec *spec_namespace(const struct spec *spec, uint32_t type);
bool spec_creates_namespace(const struct spec *spec, uint32_t type);
const char *spec_annotation(const struct spec *spec, const char *key);

/* Whether `id` inside the container has a host id. */
bool id_on_host(struct id_mappings mappings, uint32_t id, uint32_t *host_id);
/* The namespace that holds a sysctl, as a CLONE_NEW* flag. 0 for one that is the whole machine's. */
uint32_t sysctl_namespace(const char *path);
/* A sysctl's key as a path under /proc/sys. */
const char *sysctl_path(struct arena *arena, const char *key);
