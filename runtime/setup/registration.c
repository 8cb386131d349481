#include "setup/registration.h"

#include "policy/policy.h"

const struct engine *const engines[] = { &docker_engine, &podman_engine,   &containerd_engine,
					 &crio_engine,	 &apparmor_engine, NULL };

const char *config_path(struct arena *arena, const char *name, bool of_user)
{
	const char *policy = of_user ? policy_user_path(arena) : SYSTEM_POLICY;

	return policy ? arena_format(arena, "%.*s%s", (int)(strlen(policy) - strlen("maisbx/policy.yaml")),
				     policy, name)
		      : NULL;
}

/* Whether `now` is just what registering makes of `before`, which had no entry of ours. */
static bool is_only_change(const struct engine *engine, struct edit edit, const char *before, const char *now)
{
	struct error ignored;

	edit.text = before;
	return engine->remove(&edit, &ignored) == 0 && same(edit.text, before) &&
	       engine->add(&edit, &ignored) == 0 && same(edit.text, now);
}

int registration_plan(struct arena *arena, const struct engine *engine, const char *path, const char *program,
		      bool undo, struct registration *plan, struct error *err)
{
	struct strings merged = { 0 };

	*plan = (struct registration){ 0 };
	if ((engine->choose_file && engine->choose_file(arena, &path, &merged, err) < 0) ||
	    config_file_read(arena, path, &plan->file, err) < 0 ||
	    config_file_read(arena, config_backup_path(arena, path), &plan->backup, err) < 0)
		return -1;
	const char *now = plan->file.text, *before = plan->backup.text;
	struct edit edit = { arena, program, now ? now : engine->empty, .merged = merged };

	if (undo && !now)
		return 0;
	if (undo && is_only_change(engine, edit, before ? before : engine->empty, now)) {
		plan->text = before;
		plan->restores = true;
		return 0;
	}
	if ((undo ? engine->remove : engine->add)(&edit, err) < 0)
		return fail_while(err, "%s", path);
	plan->text = edit.text;
	plan->notes = edit.notes;
	return 0;
}

bool registration_changes(const struct registration *plan)
{
	return plan->text != plan->file.text && !same(plan->text, plan->file.text);
}

int registration_apply(struct arena *arena, const struct registration *plan, struct error *err)
{
	/* The file may hold passwords, so its copy is no easier to read. */
	struct config_file backup = { .path = plan->backup.path, .info = plan->file.info };

	if (!registration_changes(plan))
		return 0;
	if (plan->file.text && !plan->restores && config_file_write(arena, &backup, plan->file.text, err) < 0)
		return -1;
	if ((plan->text ? config_file_write(arena, &plan->file, plan->text, err)
			: config_file_remove(&plan->file, err)) < 0)
		return -1;
	return plan->restores ? config_file_remove(&plan->backup, err) : 0;
}
