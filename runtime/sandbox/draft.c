#include "sandbox/draft.h"

#include "base/path.h"
#include "root/mounts.h"

void add_entry(struct bundle *b, enum entry_kind kind, const char *path, const char *text, size_t length)
{
	*list_add(b->arena, &b->root.entries) = (struct root_entry){ kind, path, text, length };
}

/* In an image init makes it, since a directory of ours could cover a link such as /bin. */
void add_mount_point(struct bundle *b, const char *path, mode_t mode)
{
	if (!b->root.image || path_is_within(path, WORK_DIRECTORY))
		add_entry(b, S_ISDIR(mode) ? ENTRY_DIRECTORY : ENTRY_FILE, path, NULL, 0);
}

void add_mapping(struct json *parent, const char *key, struct id_mapping mapping)
{
	struct json *node = json_add(json_add(parent, key, JSON_ARRAY), NULL, JSON_OBJECT);

	json_add_unsigned(node, "containerID", mapping.container_id);
	json_add_unsigned(node, "hostID", mapping.host_id);
	json_add_unsigned(node, "size", mapping.size);
}

struct json *add_mount(struct bundle *b, const char *type, const char *source, const char *destination,
		       const char *const *options)
{
	struct json *mount = json_add(json_get(b->config, "mounts"), NULL, JSON_OBJECT);

	if (type)
		json_add_string(mount, "type", type);
	json_add_string(mount, "source", source);
	json_add_string(mount, "destination", destination);
	json_add_strings(mount, "options", options);
	return mount;
}

struct json *add_bind(struct bundle *b, const char *source, const char *destination, mode_t mode,
		      bool writable)
{
	const char *options[] = { "rbind", "rprivate", "rnosuid", "rnodev", writable ? NULL : "rro", NULL };

	add_mount_point(b, destination, mode);
	return add_mount(b, NULL, source, destination, options);
}

void add_variable(struct bundle *b, const char *entry)
{
	json_add_string(json_get(json_get(b->config, "process"), "env"), NULL, entry);
}

static bool can_id_map(const char *source, struct id_mapping uid, struct id_mapping gid, struct error *err)
{
	struct mount probe = { .source = source,
			       .uid_mappings = { &uid, 1, 1 },
			       .gid_mappings = { &gid, 1, 1 },
			       .kind = MOUNT_RECURSIVE };
	scoped_fd int fd = mounts_open_id_mapped(&probe, 0, err);

	return fd >= 0;
}

/* The sandbox's user is no account of the host, so it acts on these files as their owner. */
int act_as_owner(struct bundle *b, struct json *bind, const char *source, const struct stat *info,
		 struct error *err)
{
	struct id_mapping uid = { info->st_uid, b->root.host_id, 1 },
			  gid = { info->st_gid, b->root.host_id, 1 };

	if (!b->root.host_id)
		return 0;
	if (!can_id_map(source, uid, gid, err))
		return -1;
	add_mapping(bind, "uidMappings", uid);
	add_mapping(bind, "gidMappings", gid);
	return 0;
}

struct json *member_of(struct json *parent, const char *key, enum json_kind kind)
{
	struct json *member = json_get(parent, key);

	return member ? member : json_add(parent, key, kind);
}

const struct json *mount_around(const struct bundle *b, const char *path)
{
	const struct json *outer = NULL;

	json_for_each(mount, json_get(b->config, "mounts"))
		if (path_is_within(path, json_get_string(mount, "destination")))
			outer = mount;
	return outer;
}
