#include "lifecycle/run.h"

#include "base/clock.h"
#include "lifecycle/create.h"
#include "lifecycle/delete.h"
#include "lifecycle/start.h"
#include "task/outcome.h"

int container_run(struct launch *l, struct error *err)
{
	struct container *c = l->container;

	if (!l->task.is_detached)
		foreground_hold_mounts(&l->foreground, &l->task);
	l->task.started_ms = now_ms();
	if (container_start(c, l->task.is_detached, err) < 0 || container_announce_start(c, err) < 0)
		return container_abandon(l, err);
	return container_attend(l, err);
}

int container_attend(struct launch *l, struct error *err)
{
	struct container *c = l->container;
	struct error lost_output;

	if (l->task.is_detached)
		return 0;
	int attended = foreground_attend(&l->foreground, c, &l->task, l->channel, &lost_output);
	int destroyed = l->options->keep ? 0 : container_destroy(c, err);

	task_await_receipt(c, &l->task);
	if (destroyed == 0 && attended < 0)
		*err = lost_output;
	return destroyed < 0 ? -1 : attended;
}
