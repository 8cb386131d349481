#include "container/hooks.h"

#include <unistd.h>

#include "base/log.h"
#include "base/subprocess.h"
#include "container/status.h"

static const enum status status_at[HOOK_STAGES] = {
	[HOOK_PRESTART] = STATUS_CREATING,	   [HOOK_CREATE_RUNTIME] = STATUS_CREATING,
	[HOOK_CREATE_CONTAINER] = STATUS_CREATING, [HOOK_START_CONTAINER] = STATUS_CREATED,
	[HOOK_POSTSTART] = STATUS_RUNNING,	   [HOOK_POSTSTOP] = STATUS_STOPPED,
};

static const char *const *environment_of(const struct container *c, const struct hook *hook,
					 enum hook_stage stage)
{
	/* That stage runs the image's programs, which must not see the host's variables. */
	const struct strings *env =
		hook->env || stage != HOOK_START_CONTAINER ? hook->env : &c->spec->process->env;

	return env ? strings_or_none(*env) : NULL;
}

static const char *directory_of(const struct container *c, enum hook_stage stage)
{
	/* The two stages inside the container start where its process is. */
	if (stage == HOOK_CREATE_CONTAINER || stage == HOOK_START_CONTAINER)
		return NULL;
	return access(c->state.bundle, X_OK) == 0 ? c->state.bundle : "/";
}

static int run_hook(const struct container *c, const struct hook *hook, enum hook_stage stage, pid_t pid,
		    struct error *err)
{
	scoped_buffer struct buffer state = { 0 };

	json_print(container_describe(c, status_at[stage], pid), JSON_ONE_LINE, &state);

	const char *only_path[] = { hook->path, NULL };
	scoped_subprocess struct subprocess run = {
		.path = hook->path,
		.args = hook->args.count > 0 ? hook->args.items : only_path,
		.env = environment_of(c, hook, stage),
		.directory = directory_of(c, stage),
		.input = state,
		.is_interruptible = stage == HOOK_PRESTART || stage == HOOK_CREATE_RUNTIME,
		.timeout_ms = hook->timeout_seconds ? *hook->timeout_seconds * SECOND_MS : 0,
	};

	return subprocess_check(&run, err);
}

int hooks_run(const struct container *c, enum hook_stage stage, pid_t pid, struct error *err)
{
	struct hooks hooks = c->spec->hooks.at[stage];

	for_each(hook, hooks) {
		if (run_hook(c, hook, stage, pid, err) == 0)
			continue;
		fail_while(err, "error running %s hook #%td", hook_stage_fields[stage].name,
			   hook - hooks.items);
		if (stage != HOOK_POSTSTOP)
			return -1;
		log_warning("%s", err->text);
	}
	return 0;
}
