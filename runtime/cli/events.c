#include "base/clock.h"
#include "base/fd.h"
#include "cgroup/statistics.h"
#include "cli/command.h"
#include "container/control.h"

#define DEFAULT_INTERVAL_MS (5 * SECOND_MS)

struct values {
	uint64_t interval_ms;
	bool once;
};

static int set_interval(const struct option_value *value, struct error *err)
{
	uint64_t *ms = value->slot;

	return parse_duration(value->text, ms) && *ms > 0
		       ? 0
		       : fail(err, "give a time above 0, such as 500ms or 2s");
}

// clang-format off
static const struct option options[] = {
	{ "interval", NULL, "TIME", set_interval, offsetof(struct values, interval_ms), "between statistics; by default 5s" },
	{ "stats", NULL, NULL, set_switch, offsetof(struct values, once), "print the statistics once, and exit" },
	{ 0 },
};
// clang-format on

static int print_event(const struct container *c, const char *type, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	struct json *event = json_new(&arena, JSON_OBJECT);

	json_add_string(event, "type", type);
	json_add_string(event, "id", c->state.id);
	if (same(type, "stats"))
		cgroup_add_statistics(&c->state.cgroup, json_add(event, "data", JSON_OBJECT));
	return print_json(event, JSON_ONE_LINE, err);
}

static int follow(const struct container *c, uint64_t interval_ms, struct error *err)
{
	int64_t seen = cgroup_oom_kills(&c->state.cgroup);
	scoped_fd int oom_fd = cgroup_watch_memory(&c->state.cgroup);
	bool has_ended = false;

	for (uint64_t next = now_ms() + interval_ms; !has_ended;) {
		has_ended = wait_for_either(c->pidfd, oom_fd, next) == c->pidfd;
		if (cgroup_saw_oom(&c->state.cgroup, oom_fd, &seen) && print_event(c, "oom", err) < 0)
			return -1;
		if (has_ended || now_ms() < next)
			continue;
		if (print_event(c, "stats", err) < 0)
			return -1;
		next = now_ms() + interval_ms;
	}
	return 0;
}

static int events(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	scoped_container struct container c = container_new(call->arena, &call->settings);

	if (container_open(&c, id_operand(call), err) < 0)
		return -1;
	if (!process_is_alive(c.pidfd))
		return fail(err, "container with id %s is not running", c.state.id);
	if (container_require_cgroup(&c, err) < 0)
		return -1;
	if (values->once)
		return print_event(&c, "stats", err);
	return follow(&c, values->interval_ms ? values->interval_ms : DEFAULT_INTERVAL_MS, err);
}

const struct command events_command = {
	.name = "events",
	TAKES_ID,
	.summary = "Print a container's statistics and OOM events, one JSON object a line",
	WITH_OPTIONS(options, struct values),
	.run = events,
};
