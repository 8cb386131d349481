#include "lifecycle/demote.h"

#include <inttypes.h>

#include "container/config.h"
#include "container/control.h"
#include "network/egress.h"
#include "network/porter.h"
#include "policy/tighten.h"
#include "task/scan_hook.h"

/* The limits go first: only they can be refused, and only they can be put back. */
static int demote(struct container *c, struct error *err)
{
	struct resources before = cgroup_limits(c->arena, &c->state.cgroup), after = before;
	enum inbound_from inbound = level_inbound(&c->level);
	int64_t held = cgroup_memory_held(&c->state.cgroup);
	struct error ignored;

	if (config_demote(c, err) < 0 || tighten_update(c->arena, &after, &c->level, err) < 0)
		return -1;
	/* cgroup v2 would take the limit, and kill to meet it. */
	if (held > after.memory.limit)
		return fail_as(err, ERROR_REFUSED,
			       "it holds %" PRIu64
			       " MiB of memory, and that level allows %s: free some, or change the code",
			       (uint64_t)held / MIB, format_size(c->arena, (uint64_t)after.memory.limit));
	if (container_set_limits(c, &after, true, err) == 0 && egress_close(c, err) == 0 &&
	    (level_inbound(&c->level) == inbound || porter_close_doors(c, err) == 0) &&
	    container_save(c, err) == 0)
		return 0;
	before.memory.swap = before.memory.limit;
	container_set_limits(c, &before, false, &ignored);
	return -1;
}

int demote_by_verdict(struct container *c, struct task *task, struct error *err)
{
	const struct level level = c->level;
	bool is_called_for;

	if (scan_hook_decide(c, task, &is_called_for, err) < 0)
		return -1;
	if (!is_called_for || c->state.demoted || demote(c, err) == 0)
		return 0;
	c->level = level;
	return fail_while(err, "move the container to trust level " STRICTEST_LEVEL);
}
