#include "root/owners.h"

#include <sched.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/syscalls.h"
#include "linux/userns.h"

/* What engines mount for their own ends, and the code has no reason to own. */
static const char *const engine_paths[] = {
	"/dev",
	"/proc",
	"/sys",
	"/etc/hosts",
	"/etc/hostname",
	"/etc/resolv.conf",
	"/run/.containerenv",
	"/run/podman-init",
	"/sbin/docker-init",
};

static bool is_engines_own(const struct mount *mount)
{
	for_each_row(path, engine_paths)
		if (path_is_within(mount->destination, *path))
			return true;
	return false;
}

/* Anyone can work in a directory such as /tmp, and its owner could also remove the others' files. */
static bool has_owner_to_act_as(const struct mount *mount, struct stat *info)
{
	return mount_binds(mount) && !(mount->kind & MOUNT_IDMAP) && !is_engines_own(mount) &&
	       stat(mount->source, info) == 0 && (S_ISDIR(info->st_mode) || S_ISREG(info->st_mode)) &&
	       (info->st_mode & (S_ISVTX | S_IWOTH)) != (S_ISVTX | S_IWOTH);
}

static bool is_open_to_others(const struct mount *mount, const struct stat *info)
{
	return (info->st_mode & S_IROTH) && (mount_is_read_only(mount) || (info->st_mode & S_IWOTH));
}

/* These two change places, and every other id stays as it is. */
static struct id_mappings swapped(struct arena *arena, uint32_t one, uint32_t other)
{
	uint32_t low = one < other ? one : other, high = one < other ? other : one;
	const struct id_mapping ranges[] = {
		{ 0, 0, low },
		{ low, high, 1 },
		{ low + 1, low + 1, high > low ? high - low - 1 : 0 },
		{ high, low, high > low },
		{ high + 1, high + 1, MAX_ID - high },
	};
	struct id_mappings mappings = { 0 };

	for_each_row(range, ranges)
		if (range->size > 0)
			*list_add(arena, &mappings) = *range;
	return mappings;
}

static void map_to_user(const struct container *c, struct mount *mount, const struct stat *info)
{
	const struct linux_spec *os = &c->spec->os;
	uint32_t uid = SANDBOX_ID, gid = SANDBOX_ID, root;

	/* The root of a user namespace, for whom this user stands, has a right only to its own files. */
	if (spec_namespace(c->spec, CLONE_NEWUSER) &&
	    (!id_on_host(os->uid_mappings, 0, &root) || info->st_uid != root ||
	     !id_on_host(os->uid_mappings, uid, &uid) || !id_on_host(os->gid_mappings, gid, &gid)))
		return;
	if (info->st_uid == uid)
		return;
	mount->kind |= MOUNT_IDMAP | MOUNT_IDMAP_IF_POSSIBLE;
	mount->uid_mappings = swapped(c->arena, info->st_uid, uid);
	mount->gid_mappings = swapped(c->arena, info->st_gid, gid);
}

static bool needs_borrowed_root(const struct container *c)
{
	struct stat info;

	if (geteuid() != 0 || is_host_root() || spec_namespace(c->spec, CLONE_NEWUSER))
		return false;
	for_each(mount, c->spec->mounts)
		if (has_owner_to_act_as(mount, &info) && info.st_uid == 0 && !is_open_to_others(mount, &info))
			return true;
	return false;
}

void owners_plan(struct container *c)
{
	struct stat info;

	if (!c->spec->process->user.stands_for_root || !c->level.strict_seccomp)
		return;
	c->state.borrows_root = needs_borrowed_root(c);
	for_each(mount, c->spec->mounts) {
		bool is_plain_tmpfs =
			mount_makes(mount, "tmpfs") && !is_engines_own(mount) && !mount_data(mount, "uid");

		if (is_host_root() && has_owner_to_act_as(mount, &info))
			map_to_user(c, mount, &info);
		if (is_plain_tmpfs && !c->state.borrows_root)
			*list_add(c->arena, &mount->data) = arena_format(c->arena, "uid=%d", SANDBOX_ID);
		if (c->state.borrows_root && mount_binds(mount) && is_engines_own(mount) &&
		    !path_is_within(mount->destination, "/dev"))
			mount->top.set |= MOUNT_ATTR_RDONLY;
	}
}

const char *owners_explain_unmapped(const struct container *c, const struct mount *mount,
				    const struct error *cause)
{
	struct stat info;

	if (stat(mount->source, &info) < 0 || is_open_to_others(mount, &info))
		return NULL;
	return arena_format(
		c->arena,
		"the code cannot act as the owner of %s (%s): open it to uid %d, or use a volume on ext4, XFS or Btrfs",
		mount->destination, cause->text, SANDBOX_ID);
}

int owners_borrow_root(const struct container *c, const struct user *user, int proc_fd,
		       bool *groups_are_fixed, struct error *err)
{
	if (!c->state.borrows_root || !user->stands_for_root)
		return 0;
	if (userns_rename_self(proc_fd, user->uid, user->gid, *groups_are_fixed, err) < 0)
		return fail_while(err, "act as the owner of the container's mounts");
	*groups_are_fixed = true;
	return 0;
}
