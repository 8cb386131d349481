#include <signal.h>

#include "cli/command.h"
#include "container/control.h"
#include "container/events.h"

static const struct option options[] = {
	{ "all", "a", NULL, set_switch, 0, "signal every process in the container" },
	{ 0 },
};

static int send_signal(const struct invocation *call, struct error *err)
{
	scoped_container struct container c = container_new(call->arena, &call->settings);
	const char *name = call->line.operands.items[1];
	const bool *all = call->values;
	int signal = SIGTERM;

	if (name && !parse_signal(name, &signal))
		return fail(err, "unknown signal \"%s\"", name);
	if (container_open(&c, id_operand(call), err) < 0 || container_signal(&c, signal, *all, err) < 0)
		return -1;
	record_kill(&c, signal, *all);
	return 0;
}

const struct command kill_command = {
	.name = "kill",
	.operands = "ID [SIGNAL]",
	.least_operands = 1,
	.most_operands = 2,
	.summary = "Send a signal, by default TERM, to a container's first process",
	WITH_OPTIONS(options, bool),
	.run = send_signal,
	.flags_end_at_operand = true,
};
