#include "task/deadline.h"

#include "base/clock.h"
#include "task/watcher.h"

#define LAST_WORD_MS 250

struct deadline {
	const char *key; /* in the policy */
	uint64_t from_ms, length_ms;
};

static uint64_t end_of(struct deadline deadline)
{
	return deadline.length_ms ? deadline.from_ms + deadline.length_ms : NO_DEADLINE;
}

static struct deadline sooner(struct deadline a, struct deadline b)
{
	return end_of(b) < end_of(a) ? b : a;
}

/* As things stand. An exec can yet make the container a session. */
static struct deadline deadline_of(const struct container *c, const struct task *task)
{
	const struct deadline timeout = { "timeout", task->started_ms, c->level.limits.timeout_ms },
			      lifetime = { "lifetime", task->started_ms, c->level.limits.lifetime_ms };

	if (c->state.first == FIRST_IS_IDLE_LOOP)
		return (struct deadline){ 0 };
	if (task->is_exec || (dies_with_caller(c) && !is_own_session(c)))
		return timeout;
	return container_is_session(c) ? lifetime : sooner(timeout, lifetime);
}

const char *deadline_reason(struct arena *arena, const char *key, uint64_t length_ms)
{
	return arena_format(arena, "stopped at the %s of %s", key, format_duration(arena, length_ms));
}

/* Unasked, the relay speaks only to give a prompt its timeout, and hangs up only if it is killed. */
void enforce_deadline(struct container *c, const struct task *task, int relay_fd, int owner_fd)
{
	struct deadline for_prompt = { "timeout" }, deadline;

	while (now_ms() < end_of(deadline = sooner(deadline_of(c, task), for_prompt))) {
		int ready_fd =
			wait_for_either(task->pidfd, relay_fd >= 0 ? relay_fd : owner_fd, end_of(deadline));

		if (ready_fd == task->pidfd)
			return;
		if (ready_fd < 0) {
			container_reload(c, &(struct error){ 0 });
			continue;
		}
		if (ready_fd == owner_fd) {
			task_stop(c, task, ENDED_SIGNAL, CALLER_KILLED);
			return;
		}
		for_prompt.from_ms = now_ms();
		if (read(relay_fd, &for_prompt.length_ms, sizeof(uint64_t)) != sizeof(uint64_t)) {
			task_stop(c, task, ENDED_ERROR, "stopped because its relay was killed");
			return;
		}
	}
	const char *reason = deadline_reason(c->arena, deadline.key, deadline.length_ms);

	/* An engine stops reading a terminal when the process ends, so the relay must tell of that first. */
	if (task->process->terminal && relay_fd >= 0) {
		task_note_stop(c, task, ENDED_TIMEOUT, reason);
		if (write_all(relay_fd, "", 1) == 0)
			wait_readable(relay_fd, now_ms() + LAST_WORD_MS);
	}
	task_stop(c, task, ENDED_TIMEOUT, reason);
}
