#include "linux/credentials.h"

#include <grp.h>
#include <sys/capability.h>
#include <sys/prctl.h>

#include "base/file.h"
#include "linux/devices.h"
#include "linux/procfs.h"

bool credentials_groups_are_fixed(int proc_fd)
{
	scoped_buffer struct buffer text = { 0 };

	return procfs_read(proc_fd, "self/setgroups", &text) == 0 && after_prefix(text.data, "deny");
}

static void release_caps(cap_t *caps)
{
	cap_free(*caps);
}
#define scoped_caps __attribute__((cleanup(release_caps)))

static bool has(uint64_t set, cap_value_t capability)
{
	return set >> capability & 1;
}

/* The kernel's count, not the headers': a capability that we cannot name is dropped too. */
static int drop_bounding(uint64_t keep, struct error *err)
{
	for (cap_value_t capability = 0; capability < cap_max_bits(); capability++)
		if (!has(keep, capability) && prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) < 0)
			return fail_errno(err, "drop %s", word_name(capability_words, (uint64_t)capability));
	return 0;
}

/* Else a user other than root could not reopen /dev/stdout. */
static int give_stdio(uid_t uid, struct error *err)
{
	struct stat info;

	for (int fd = 0; fd < 3; fd++) {
		if (fstat(fd, &info) < 0 || info.st_uid == uid || is_null_device(fd))
			continue;
		if (fchown(fd, uid, (gid_t)-1) < 0 && errno != EPERM && errno != EROFS && errno != EINVAL &&
		    errno != EOVERFLOW)
			return fail_errno(err, "change the owner of fd %d", fd);
	}
	return 0;
}

static int set_ids(const struct user *user, bool groups_are_fixed, struct error *err)
{
	uid_t uids[3];
	gid_t gids[3];

	if (!groups_are_fixed && setgroups(user->groups.count, user->groups.items) < 0)
		return fail_errno(err, "set the additional groups");
	/* The uid goes last, since it takes the right to change the others. */
	if (setresgid(user->gid, user->gid, user->gid) < 0)
		return fail_errno(err, "set the gid to %u", user->gid);
	if (setresuid(user->uid, user->uid, user->uid) < 0)
		return fail_errno(err, "set the uid to %u", user->uid);
	if (getresuid(uids, uids + 1, uids + 2) < 0 || getresgid(gids, gids + 1, gids + 2) < 0)
		return fail_errno(err, "read the ids back");
	for (int i = 0; i < 3; i++)
		if (uids[i] != user->uid || gids[i] != user->gid)
			return fail(err, "the ids did not change to %u:%u", user->uid, user->gid);
	return 0;
}

static int set_capabilities(const struct capabilities *sets, struct error *err)
{
	scoped_caps cap_t held = cap_get_proc();
	scoped_caps cap_t wanted = cap_init();

	for (cap_value_t capability = 0; capability < cap_max_bits(); capability++) {
		cap_flag_value_t is_held = CAP_CLEAR;

		cap_get_flag(held, capability, CAP_PERMITTED, &is_held);
		if (has(sets->permitted, capability) && is_held != CAP_SET)
			return fail(err, "process.capabilities: maisbx itself does not have %s",
				    word_name(capability_words, (uint64_t)capability));
		cap_set_flag(wanted, CAP_PERMITTED, 1, &capability, has(sets->permitted, capability));
		cap_set_flag(wanted, CAP_EFFECTIVE, 1, &capability, has(sets->effective, capability));
		cap_set_flag(wanted, CAP_INHERITABLE, 1, &capability, has(sets->inheritable, capability));
	}
	if (cap_set_proc(wanted) < 0)
		return fail_errno(err, "set the capabilities");

	scoped_caps cap_t result = cap_get_proc();

	return cap_compare(wanted, result) == 0 ? 0 : fail(err, "the capabilities did not change as asked");
}

static int set_ambient(const struct capabilities *sets, struct error *err)
{
	/* The kernel takes no others. Configs rely on runc passing over them, and that grants less. */
	uint64_t raisable = sets->ambient & sets->permitted & sets->inheritable;

	if (prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0) < 0)
		return fail_errno(err, "clear the ambient capabilities");
	for (cap_value_t capability = 0; capability < cap_max_bits(); capability++)
		if (has(raisable, capability) && cap_set_ambient(capability, CAP_SET) < 0)
			return fail_errno(err, "make %s ambient",
					  word_name(capability_words, (uint64_t)capability));
	return 0;
}

int credentials_apply(const struct process *process, bool groups_are_fixed, struct error *err)
{
	const struct capabilities none = { 0 }, *sets = process->capabilities ? process->capabilities : &none;

	if (drop_bounding(sets->bounding, err) < 0 || give_stdio(process->user.uid, err) < 0)
		return -1;
	if (prctl(PR_SET_KEEPCAPS, 1) < 0)
		return fail_errno(err, "keep capabilities across the change of user");
	if (set_ids(&process->user, groups_are_fixed, err) < 0)
		return -1;
	/* A change of ids makes us dumpable again if fs.suid_dumpable says so. */
	if (prctl(PR_SET_KEEPCAPS, 0) < 0 || prctl(PR_SET_DUMPABLE, 0) < 0)
		return fail_errno(err, "restore the process's flags");
	return set_capabilities(sets, err) < 0 ? -1 : set_ambient(sets, err);
}
