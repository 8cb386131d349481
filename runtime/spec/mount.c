#include "spec/mount.h"

#include <linux/mount.h>
#include <unistd.h>

#include "spec/checks.h"

#define ATIME MOUNT_ATTR__ATIME

/* With an "r" in front, each of these applies to the mounts below too. */
static const struct attribute_word {
	const char *name;
	struct mount_changes changes;
} attribute_words[] = {
	{ "ro", { .set = MOUNT_ATTR_RDONLY } },
	{ "rw", { .clear = MOUNT_ATTR_RDONLY } },
	{ "nosuid", { .set = MOUNT_ATTR_NOSUID } },
	{ "suid", { .clear = MOUNT_ATTR_NOSUID } },
	{ "nodev", { .set = MOUNT_ATTR_NODEV } },
	{ "dev", { .clear = MOUNT_ATTR_NODEV } },
	{ "noexec", { .set = MOUNT_ATTR_NOEXEC } },
	{ "exec", { .clear = MOUNT_ATTR_NOEXEC } },
	{ "nosymfollow", { .set = MOUNT_ATTR_NOSYMFOLLOW } },
	{ "symfollow", { .clear = MOUNT_ATTR_NOSYMFOLLOW } },
	{ "nodiratime", { .set = MOUNT_ATTR_NODIRATIME } },
	{ "diratime", { .clear = MOUNT_ATTR_NODIRATIME } },
	{ "noatime", { .set = MOUNT_ATTR_NOATIME, .clear = ATIME } },
	{ "strictatime", { .set = MOUNT_ATTR_STRICTATIME, .clear = ATIME } },
	{ "relatime", { .clear = ATIME } },
	{ "atime", { .clear = ATIME } },
	{ "norelatime", { .clear = ATIME } },
	{ "nostrictatime", { .clear = ATIME } },
	{ "private", { .propagation = MS_PRIVATE } },
	{ "slave", { .propagation = MS_SLAVE } },
	{ "shared", { .propagation = MS_SHARED } },
	{ "unbindable", { .propagation = MS_UNBINDABLE } },
};

static const struct word kind_words[] = {
	{ "bind", MOUNT_BIND },
	{ "rbind", MOUNT_BIND | MOUNT_RECURSIVE },
	{ "remount", MOUNT_REMOUNT },
	{ "idmap", MOUNT_IDMAP },
	{ "ridmap", MOUNT_IDMAP | MOUNT_IDMAP_RECURSIVE },
	{ "tmpcopyup", MOUNT_COPY_UP },
	/* These ask for what is so anyway, or only choose what the kernel logs. */
	{ "defaults", 0 },
	{ "async", 0 },
	{ "nomand", 0 },
	{ "nolazytime", 0 },
	{ "silent", 0 },
	{ "loud", 0 },
	{ 0 },
};

const char *const replaceable_proc_files[] = {
	"/proc/cpuinfo",
	"/proc/diskstats",
	"/proc/meminfo",
	"/proc/stat",
	"/proc/swaps",
	"/proc/uptime",
	"/proc/loadavg",
	"/proc/slabinfo",
	"/proc/sys/kernel/ns_last_pid",
	"/proc/sys/crypto/fips_enabled",
	NULL,
};

struct strings mount_option_names(struct arena *arena)
{
	struct strings names = { 0 };

	for (const struct word *word = kind_words; word->name; word++)
		*list_add(arena, &names) = word->name;
	for_each_row(word, attribute_words) {
		*list_add(arena, &names) = word->name;
		*list_add(arena, &names) = arena_format(arena, "r%s", word->name);
	}
	return names;
}

bool mount_makes(const struct mount *mount, const char *type)
{
	return !(mount->kind & (MOUNT_BIND | MOUNT_REMOUNT)) && same(mount->type, type);
}

bool mount_binds(const struct mount *mount)
{
	return (mount->kind & MOUNT_BIND) && !(mount->kind & MOUNT_REMOUNT);
}

const char *mount_data(const struct mount *mount, const char *name)
{
	return env_find(mount->data, name);
}

static bool add_attribute(struct mount_changes *changes, const char *name)
{
	for_each_row(word, attribute_words) {
		if (!same(word->name, name))
			continue;
		changes->set = (changes->set & ~word->changes.clear) | word->changes.set;
		changes->clear = (changes->clear & ~word->changes.set) | word->changes.clear;
		if (word->changes.propagation)
			changes->propagation = word->changes.propagation;
		return true;
	}
	return false;
}

static void add_option(struct arena *arena, struct mount *mount, const char *option)
{
	const struct word *kind = word_find(kind_words, option);

	if (kind)
		mount->kind |= (unsigned)kind->value;
	else if (!add_attribute(&mount->top, option) &&
		 !add_attribute(&mount->tree, after_prefix(option, "r")))
		*list_add(arena, &mount->data) = option;
}

static bool parse_tmpfs_size(struct arena *arena, const char *text, uint64_t *bytes)
{
	uint64_t percent;

	if (!ends_with(text, "%"))
		return parse_size(text, bytes);
	if (!parse_unsigned(arena_copy(arena, text, strlen(text) - 1), &percent) || percent > 10000)
		return false;
	*bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * percent / 100 * (uint64_t)sysconf(_SC_PAGESIZE);
	return true;
}

static int decode_options(const struct json *node, struct mount *mount, struct error *err)
{
	for_each(option, mount->options) {
		/* mount(2) takes the options joined by commas, so one entry can hold several. */
		struct strings parts = split(node->arena, *option, strchr(*option, '"') ? "" : ",");

		for_each(part, parts)
			add_option(node->arena, mount, *part);
	}
	if ((mount->kind & MOUNT_COPY_UP) && !mount_makes(mount, "tmpfs"))
		return json_fail(node, err, "tmpcopyup applies only to a new tmpfs");
	if (same(mount->type, "bind") && !(mount->kind & MOUNT_BIND))
		return json_fail(node, err, "a mount of type bind needs the option bind or rbind");
	if ((mount->kind & (MOUNT_BIND | MOUNT_REMOUNT)) && mount->data.count > 0)
		return json_fail(node, err, "\"%s\" does not apply to a bind mount or a remount",
				 mount->data.items[0]);
	if ((mount->kind & MOUNT_IDMAP) && !(mount->kind & MOUNT_BIND))
		return json_fail(node, err, "only a bind mount can be id-mapped");

	const char *size = mount_makes(mount, "tmpfs") ? mount_data(mount, "size") : NULL;

	if (size && !parse_tmpfs_size(node->arena, size, &mount->size))
		return json_fail(node, err, "\"%s\" is not a size", size);
	return 0;
}

static int check_mount(const struct json *node, void *value, struct error *err)
{
	struct mount *mount = value;

	mount->destination = path_join(node->arena, "/", mount->destination);
	if (mount->uid_mappings.count > 0 || mount->gid_mappings.count > 0)
		mount->kind |= MOUNT_IDMAP;
	if (decode_options(schema_member(node, "options"), mount, err) < 0)
		return -1;

	bool is_new = !(mount->kind & (MOUNT_BIND | MOUNT_REMOUNT));

	if (is_new && is_empty(mount->type))
		return json_fail(node, err, "needs a type, or the option bind or rbind");
	if (mount->kind & MOUNT_REMOUNT)
		return 0;
	if (!is_new && is_empty(mount->source))
		return json_fail(node, err, "a bind mount needs a source");
	if (same(mount->destination, "/"))
		return member_fail(node, "destination", err, "cannot mount over the root");
	if (after_prefix(mount->destination, "/proc/") && !path_climbs(mount->destination) &&
	    !strings_contain(replaceable_proc_files, mount->destination))
		return member_fail(node, "destination", err, "cannot mount inside /proc");
	return 0;
}

static const struct field mapping_fields[] = {
	FIELD(id_mapping, "containerID", container_id, AS_U32),
	FIELD(id_mapping, "hostID", host_id, AS_U32),
	REQUIRED(id_mapping, "size", size, AS_RANGE(uint32_t, 1, UINT32_MAX)),
	{ 0 },
};

const struct schema id_mappings_schema = {
	.codec = &codec_list,
	.size = sizeof(struct id_mappings),
	.item = AS_OBJECT(struct id_mapping, mapping_fields, NULL),
};

static const struct field mount_fields[] = {
	REQUIRED(mount, "destination", destination, AS_STRING),
	FIELD(mount, "type", type, AS_STRING),
	FIELD(mount, "source", source, AS_STRING),
	FIELD(mount, "options", options, AS_STRINGS),
	FIELD(mount, "uidMappings", uid_mappings, &id_mappings_schema),
	FIELD(mount, "gidMappings", gid_mappings, &id_mappings_schema),
	{ 0 },
};

const struct schema mount_schema = OBJECT_SCHEMA(struct mount, mount_fields, check_mount);
