#include "task/output.h"

#include <sys/socket.h>

#include "task/helpers.h"

int output_prepare(const struct container *c, struct task *task, struct error *err)
{
	struct helpers helpers = helpers_for(c, task);
	struct streams *streams = &task->streams;

	if (helpers.escort && make_socket_pair(SOCK_STREAM, &streams->relay_end, &streams->escort_end) < 0)
		return fail_errno(err, "make a socket for the relay");
	if (task->process->terminal)
		return 0;
	if (!task->is_detached)
		return streams_make_pipes(streams, err);
	if (helpers.relay_holds_input && streams_make_input_pipe(streams, err) < 0)
		return -1;
	return helpers.relay_carries_output ? streams_make_output_pipes(streams, err) : 0;
}

void output_set_filters(const struct container *c, struct task *task)
{
	task->streams.symptoms = is_sandbox(&c->level) ? &task->symptoms : NULL;
	streams_filter(c->arena, &task->streams, c->level.limits.output,
		       c->level.redacts ? &task->secrets.values : NULL);
}

const char *output_overflow(const struct container *c, const struct task *task)
{
	if (!streams_overflowed(&task->streams))
		return NULL;
	return arena_format(c->arena, "stopped at the output limit of %s",
			    format_size(c->arena, task->streams.output_limit));
}

bool output_stop_at_limit(struct container *c, struct task *task)
{
	const char *reason = output_overflow(c, task);

	if (reason)
		task_stop(c, task, ENDED_OUTPUT, reason);
	return reason;
}
