#include "lifecycle/demote.h"

#include "container/config.h"
#include "container/control.h"
#include "network/egress.h"
#include "network/porter.h"
#include "task/restriction.h"
#include "task/scan_hook.h"

/* The limits go first: only they can be refused, and only they can be put back. */
static int demote(struct container *c, struct error *err)
{
	struct resources before = cgroup_limits(c->arena, &c->state.cgroup), after;
	enum inbound_from inbound = level_inbound(&c->level);
	struct error ignored;

	if (config_demote(c, err) < 0 || container_plan_tighter_limits(c, &c->state.cgroup, &after, err) < 0)
		return -1;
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
	if (task->is_restricted)
		restriction_narrow_level(c);
	if (!is_called_for || c->state.demoted || demote(c, err) == 0)
		return 0;
	c->level = level;
	return fail_while(err, "move the container to trust level " STRICTEST_LEVEL);
}
