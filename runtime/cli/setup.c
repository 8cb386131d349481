#include <stdio.h>

#include "base/file.h"
#include "base/log.h"
#include "cli/command.h"
#include "setup/registration.h"

static const char default_policy[] =
	"# What an engine's containers get, unless --trust or the program's name says otherwise.\n"
	"version: 1\n"
	"default_level: unknown\n";

struct values {
	bool prints, undoes;
	const char *config;
};

// clang-format off
#define AT(member) offsetof(struct values, member)
static const struct option options[] = {
	{ "print", NULL, NULL, set_switch, AT(prints), "print the engine's file as it would be, and change nothing" },
	{ "undo", NULL, NULL, set_switch, AT(undoes), "take maisbx out of the engine's configuration" },
	{ "config", NULL, "FILE", set_text, AT(config), "the engine's file, if it is not in the usual place" },
	{ 0 },
};
// clang-format on

static int find_engine(const struct invocation *call, const struct engine **engine, const char **path,
		       struct error *err)
{
	const struct values *values = call->values;
	const struct engine *const *row = engines;
	bool of_user = is_ordinary_user();

	while (*row && !same((*row)->name, call->line.operands.items[0]))
		row++;
	if (!(*engine = *row))
		return fail(
			err,
			"\"%s\" is not an engine: choose docker, podman, containerd or crio, or else apparmor",
			call->line.operands.items[0]);
	if (of_user && (*engine)->needs_root && !values->prints)
		return fail(err, "%s has no configuration for an ordinary user: run this as root",
			    (*engine)->name);
	*path = values->config ? values->config
			       : config_path(call->arena, (*engine)->file, of_user && !(*engine)->needs_root);
	return *path ? absolute_path(call->arena, path, err) : fail(err, "HOME is not set");
}

/* A user's file would hide the system's, so any policy that the engine would find is left to stand. */
static int install_policy(struct arena *arena, struct error *err)
{
	const char *path = config_path(arena, "maisbx/policy.yaml", is_ordinary_user());
	const struct policy *policy = &builtin_policy;
	struct config_file file;

	if (!path || (!file_exists(AT_FDCWD, path) && file_exists(AT_FDCWD, SYSTEM_POLICY)))
		path = SYSTEM_POLICY;
	if (config_file_read(arena, path, &file, err) < 0 ||
	    (file.text && policy_load(arena, path, &policy, err) < 0))
		return -1;
	if (!file.text && config_file_write(arena, &file, default_policy, err) < 0)
		return -1;
	if (!file.text)
		printf("Installed the policy %s, with the default level unknown.\n", path);
	else if (policy->default_level)
		printf("Kept the policy %s, with the default level %s.\n", path, policy->default_level);
	else
		printf("Kept the policy %s. Add `default_level: unknown` to it, or containers will not be sandboxed.\n",
		       path);
	return 0;
}

static void report(const struct engine *engine, const struct registration *plan, bool undoes)
{
	const char *path = plan->file.path;
	bool changes = registration_changes(plan);

	if (!changes)
		printf(undoes ? "maisbx is not registered in %s.\n" : "maisbx is already registered in %s.\n",
		       path);
	else if (plan->restores)
		printf(plan->text ? "Restored %s from its backup.\n" : "Removed %s.\n", path);
	else
		printf(undoes ? "Took maisbx out of %s.\n" : "Registered maisbx in %s.\n", path);
	if (changes && plan->file.text && !plan->restores)
		printf("The file as it was is in %s.\n", plan->backup.path);
	for_each(note, plan->notes)
		puts(*note);
	if (changes && undoes && !engine->starts_no_containers)
		puts("The policy stays, as another engine may rely on it.");
	if (engine->reload && (changes || !undoes))
		printf("To apply it: %s %s\n", is_ordinary_user() ? "systemctl --user" : "sudo systemctl",
		       engine->reload);
	if (!undoes)
		printf("To use it: %s\n", engine->usage);
}

static int print_plan(const struct registration *plan)
{
	if (!plan->text)
		tell_user("there would be no %s", plan->file.path);
	else
		tell_user("%s would be:", plan->file.path);
	for_each(note, plan->notes)
		tell_user("%s", *note);
	fputs(plan->text ? plan->text : "", stdout);
	return 0;
}

static int setup(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	const struct engine *engine;
	struct registration plan;
	const char *path;

	if (call->settings.policy_path || call->settings.trust)
		return fail(err,
			    "setup takes neither --policy nor --trust: edit the policy that it installs");
	if (find_engine(call, &engine, &path, err) < 0 ||
	    registration_plan(call->arena, engine, path, call->settings.program, values->undoes, &plan, err) <
		    0)
		return -1;
	if (values->prints)
		return print_plan(&plan);
	/* The policy comes first, so that the runtime is never there without it. */
	if ((!values->undoes && !engine->starts_no_containers && install_policy(call->arena, err) < 0) ||
	    registration_apply(call->arena, &plan, err) < 0)
		return -1;
	if (!values->undoes && engine->confirms && !engine->confirms(call->arena, path, err))
		*list_add(call->arena, &plan.notes) =
			arena_format(call->arena, "It may not work: %s", err->text);
	report(engine, &plan, values->undoes);
	return 0;
}

const struct command setup_command = {
	.name = "setup",
	.operands = "docker|podman|containerd|crio|apparmor",
	.least_operands = 1,
	.most_operands = 1,
	.summary = "Register maisbx with an engine, and install the default policy",
	WITH_OPTIONS(options, struct values),
	.run = setup,
	.skips_policy = true,
};
