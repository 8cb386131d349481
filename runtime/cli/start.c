#include "container/start.h"

#include "cli/command.h"

static int start(const struct invocation *call, struct error *err)
{
	return with_container(call, container_start, err);
}

const struct command start_command = {
	.name = "start",
	TAKES_ID,
	.summary = "Let a created container run its program",
	.run = start,
};
