/* `pause` and `resume`. */
#include "cli/command.h"
#include "container/control.h"

static int freeze(const struct invocation *call, struct error *err)
{
	return with_container(call, container_pause, err);
}

static int thaw(const struct invocation *call, struct error *err)
{
	return with_container(call, container_resume, err);
}

const struct command pause_command = {
	.name = "pause",
	TAKES_ID,
	.summary = "Freeze every process in a container",
	.run = freeze,
};

const struct command resume_command = {
	.name = "resume",
	TAKES_ID,
	.summary = "Thaw a paused container",
	.run = thaw,
};
