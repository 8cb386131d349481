#include <sched.h>
#include <sys/prctl.h>

#include "inside/anchor.h"
#include "inside/enter.h"
#include "inside/init.h"
#include "inside/init_steps.h"
#include "linux/procfs.h"
#include "linux/userns.h"

/* A pid namespace belongs to the user namespace of its maker, and a joined one takes only children. */
static bool needs_sibling(const struct namespaces *namespaces)
{
	return ((namespaces->created | namespaces->joined) & CLONE_NEWUSER) ||
	       (namespaces->joined & CLONE_NEWPID);
}

uint64_t init_clone_flags(const struct namespaces *namespaces)
{
	return needs_sibling(namespaces) ? 0 : namespaces->created & CLONE_NEWPID;
}

static int create_user_namespace(const struct launch *l, struct error *err)
{
	if (namespaces_create(CLONE_NEWUSER, err) < 0)
		return -1;
	/* An unprivileged parent can write the maps only of a dumpable process. No container sees us yet. */
	prctl(PR_SET_DUMPABLE, 1);
	if (channel_say(l->channel, MSG_NEED_ID_MAPS, err) < 0)
		return -1;
	return channel_expect(l->channel, MSG_ID_MAPS_WRITTEN, NULL, NULL, err);
}

int init_enter_namespaces(struct init *init, struct error *err)
{
	struct launch *l = init->launch;
	uint32_t created = l->namespaces.created & ~l->namespaces.made_ahead,
		 own = created | l->namespaces.joined;

	/* The user namespace comes before the other new ones, so that it owns them. */
	// clang-format off
	if ((init->proc_fd = procfs_open_private(err)) < 0 ||
	    namespaces_join(&l->namespaces, err) < 0 ||
	    ((created & CLONE_NEWUSER) && create_user_namespace(l, err) < 0) ||
	    ((own & CLONE_NEWUSER) && userns_take_ids(init->spec, err) < 0) ||
	    namespaces_create(created & ~(uint32_t)(CLONE_NEWUSER | CLONE_NEWPID), err) < 0 ||
	    ((created & CLONE_NEWTIME) && namespaces_enter_time(init->proc_fd, &init->spec->os.time_offsets, err) < 0))
		return -1;
	// clang-format on
	return needs_sibling(&l->namespaces) || is_anchored(l)
		       ? enter_as_sibling(l, created & CLONE_NEWPID, err)
		       : 0;
}
