/* `create` and `run`, which differ only in going on to start the container. */
#include "lifecycle/create.h"

#include "cli/command.h"
#include "container/config.h"
#include "container/notify.h"
#include "launch/handover.h"
#include "lifecycle/run.h"

struct values {
	struct launch_options launch;
	const char *bundle;
};

// clang-format off
#define AT(member) offsetof(struct values, member)
#define CREATE_OPTIONS \
	{ "bundle", "b", "DIR", set_text, AT(bundle), "the directory with config.json; by default this one" }, \
	LAUNCH_OPTIONS(struct values), \
	{ "no-pivot", NULL, NULL, set_switch, AT(launch.no_pivot), "do without pivot_root, as on a ramfs host" }, \
	{ "no-new-keyring", NULL, NULL, set_switch, AT(launch.no_new_keyring), "share our session keyring" }

static const struct option create_options[] = { CREATE_OPTIONS, { 0 } };

static const struct option run_options[] = {
	CREATE_OPTIONS,
	{ "detach", "d", NULL, set_switch, AT(launch.detach), "return once the container has started" },
	{ "keep", NULL, NULL, set_switch, AT(launch.keep), "do not delete the container when it ends" },
	{ "no-subreaper", NULL, NULL, set_switch, AT(launch.no_subreaper), "do not adopt its orphans" },
	{ 0 },
};
// clang-format on

static int launch_bundle(const struct invocation *call, int (*act)(struct launch *l, struct error *err),
			 struct error *err)
{
	struct values *values = call->values;
	scoped_container struct container c = container_new(call->arena, &call->settings);
	scoped_launch struct launch l = launch_new(&c, &values->launch);

	if (config_read_bundle(&c, id_operand(call), values->bundle, err) < 0)
		return -1;
	handover_take_listeners(&c, &values->launch);
	if (act(&l, err) < 0)
		return -1;
	return values->launch.detach ? 0 : finish_foreground(&l);
}

static int create(const struct invocation *call, struct error *err)
{
	((struct values *)call->values)->launch.detach = true;
	return launch_bundle(call, container_create, err);
}

static int run_until_ready(struct launch *l, struct error *err)
{
	if (container_create(l, err) < 0 || container_run(l, err) < 0)
		return -1;
	if (l->options->detach)
		notify_await(l->container, &l->foreground.notify_fd);
	return 0;
}

static int run(const struct invocation *call, struct error *err)
{
	return launch_bundle(call, run_until_ready, err);
}

const struct command create_command = {
	.name = "create",
	TAKES_ID,
	.summary = "Set up a container from a bundle, and leave it waiting",
	WITH_OPTIONS(create_options, struct values),
	.run = create,
	.enters_container = true,
};

const struct command run_command = {
	.name = "run",
	TAKES_ID,
	.summary = "Create a container, start it, wait for it and delete it",
	WITH_OPTIONS(run_options, struct values),
	.run = run,
	.enters_container = true,
};
