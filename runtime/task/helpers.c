#include "task/helpers.h"

#include "base/caller.h"
#include "network/porter.h"
#include "policy/idle.h"

/* A process that already runs can lose its network and its share of the machine, and nothing else. */
static bool can_judge_later(const struct container *c, const struct task *task)
{
	struct level demoted = c->level;

	if (!(c->level.on_verdict[VERDICT_UNSCANNED] & (ACTION_DEMOTE | ACTION_RESTRICT)))
		return true;
	policy_demote(c->arena, c->policy, &demoted);
	return task->secrets.kept.count == 0 && level_keeps_privileges(&c->level, &demoted);
}

struct helpers helpers_for(const struct container *c, const struct task *task)
{
	const struct level *level = &c->level;
	bool is_first = !task->is_exec, has_own_processes = is_first && c->state.owns_pid_namespace;
	struct helpers h = {
		.supervisor = task->is_detached || is_sandbox(level),
		.relay = task->is_detached && confines_code(c),
		.janitor = is_first && dies_with_caller(c),
		.keeper = is_first && c->egress && !c->state.demoted,
		.porter = is_first ? porter_has_work(c) : porter_exists(c),
	};

	/* Only the root of some user namespace can make a pid namespace. */
	h.anchor = h.relay && has_own_processes && geteuid() == 0;
	h.relay_holds_input = h.relay && is_first &&
			      idleness_of(c->arena, task->process->args) == IDLE_AT_PROMPT &&
			      can_judge_later(c, task);
	h.relay_carries_output = h.relay_holds_input || (h.relay && !task->process->terminal &&
							 (level->redacts || level->limits.output));
	if (h.relay && after_prefix(find_caller()->name, "conmon")) {
		h.relay_tells_beginning = is_first;
		h.zombie = h.relay_carries_output && has_own_processes;
		h.escort = h.relay_carries_output && !has_own_processes;
	}
	return h;
}
