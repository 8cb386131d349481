#include "spec/mount.h"

#include <linux/mount.h>
#include <unistd.h>

#include "base/path.h"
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
};

/* For the top mount these work as in mount(2): each asks for a mode or takes that back, and the strongest
 * wins. */
enum {
	ASKS_RELATIME = 1,
	ASKS_NOATIME = 2,
	ASKS_STRICTATIME = 4,
	TAKES_BACK = 8
};

// clang-format off
static const struct word atime_words[] = {
	{ "relatime", ASKS_RELATIME }, { "norelatime", ASKS_RELATIME | TAKES_BACK },
	{ "noatime", ASKS_NOATIME }, { "atime", ASKS_NOATIME | TAKES_BACK },
	{ "strictatime", ASKS_STRICTATIME }, { "nostrictatime", ASKS_STRICTATIME | TAKES_BACK },
	{ 0 },
};

const struct word propagation_words[] = {
	{ "private", MS_PRIVATE }, { "rprivate", MS_PRIVATE | MS_REC },
	{ "slave", MS_SLAVE }, { "rslave", MS_SLAVE | MS_REC },
	{ "shared", MS_SHARED }, { "rshared", MS_SHARED | MS_REC },
	{ "unbindable", MS_UNBINDABLE }, { "runbindable", MS_UNBINDABLE | MS_REC },
	{ "", 0 },
	{ 0 },
};
// clang-format on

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
	for (const struct word *word = propagation_words; word->value; word++)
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

bool mount_is_read_only(const struct mount *mount)
{
	return (mount->top.set | mount->tree.set) & MOUNT_ATTR_RDONLY;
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
		return true;
	}
	return false;
}

static void add_option(struct arena *arena, struct mount *mount, const char *option, uint64_t *atimes)
{
	const struct word *kind = word_find(kind_words, option), *atime = word_find(atime_words, option),
			  *propagation = word_find(propagation_words, option);

	if (atime)
		*atimes = atime->value & TAKES_BACK ? *atimes & ~atime->value : *atimes | atime->value;
	if (kind)
		mount->kind |= (unsigned)kind->value;
	else if (propagation)
		*list_add(arena, &mount->propagations) = propagation->value;
	else if (atime || add_attribute(&mount->top, option))
		mount->has_flags = true;
	else if (!add_attribute(&mount->tree, after_prefix(option, "r")))
		*list_add(arena, &mount->data) = option;
}

/* A mount keeps all its atime flags unless one is asked for, and then it keeps none. */
static void settle_atime(struct mount_changes *top, uint64_t atimes)
{
	top->clear &= ~(uint64_t)MOUNT_ATTR_NODIRATIME;
	if (!atimes && !(top->set & MOUNT_ATTR_NODIRATIME))
		return;
	top->clear |= ATIME | (MOUNT_ATTR_NODIRATIME & ~top->set);
	top->set |= atimes & ASKS_STRICTATIME ? MOUNT_ATTR_STRICTATIME
		    : atimes & ASKS_NOATIME   ? MOUNT_ATTR_NOATIME
					      : MOUNT_ATTR_RELATIME;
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
	uint64_t atimes = 0;

	for_each(option, mount->options) {
		/* mount(2) takes the options joined by commas, so one entry can hold several. */
		struct strings parts = split(node->arena, *option, strchr(*option, '"') ? "" : ",");

		for_each(part, parts)
			add_option(node->arena, mount, *part, &atimes);
	}
	settle_atime(&mount->top, atimes);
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
