#include "lifecycle/delete.h"

#include "cli/command.h"
#include "container/events.h"

static const struct option options[] = {
	{ "force", "f", NULL, set_switch, 0, "kill it first, and accept an unknown ID" },
	{ 0 },
};

static int delete_container(const struct invocation *call, struct error *err)
{
	scoped_container struct container c = container_new(call->arena, &call->settings);
	const bool *force = call->values;

	if (container_delete(&c, id_operand(call), *force, err) < 0)
		return -1;
	record_delete(&c, *force);
	return 0;
}

const struct command delete_command = {
	.name = "delete",
	TAKES_ID,
	.summary = "Remove a container, its cgroup and its state",
	WITH_OPTIONS(options, bool),
	.run = delete_container,
};
