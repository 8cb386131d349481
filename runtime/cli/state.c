#include "cli/command.h"

static int print_state(struct container *c, struct error *err)
{
	struct json *node;

	return describe_container(c, "", &node, err) < 0 ? -1 : print_json(node, JSON_INDENTED, err);
}

static int state(const struct invocation *call, struct error *err)
{
	return with_container(call, print_state, err);
}

const struct command state_command = {
	.name = "state",
	TAKES_ID,
	.summary = "Print a container's state as JSON",
	.run = state,
};
