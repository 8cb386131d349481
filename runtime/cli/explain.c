#include "policy/explain.h"

#include <glob.h>
#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "cli/command.h"
#include "container/config.h"
#include "container/status.h"
#include "launch/preflight.h"
#include "network/egress.h"
#include "policy/commands.h"
#include "root/root.h"
#include "root/scratch.h"

static const struct option options[] = {
	{ "json", NULL, NULL, set_switch, 0, "print one JSON object, with the values too" },
	{ 0 },
};

static int load_bundle(struct container *c, const char *bundle, struct error *err)
{
	__attribute__((cleanup(namespaces_close))) struct namespaces namespaces = { 0 };

	if (config_read_bundle(c, "explained", bundle, err) < 0 ||
	    (c->state.first != FIRST_IS_IDLE_LOOP &&
	     commands_check(c->arena, c->spec->process->args, &c->level, err) < 0) ||
	    preflight_judge(c, &namespaces, err) < 0)
		return -1;
	root_plan(c, &(struct strings){ 0 });
	return egress_plan(c, err);
}

/* Docker and containerd keep their containers' state apart, and show people only the start of an id. */
static void look_under_engines(struct arena *arena, struct settings *settings, const char **id)
{
	glob_t found;

	if (!same(settings->root, default_state_root(arena)) || !consists_of(*id, LETTERS DIGITS "_.-") ||
	    file_exists(AT_FDCWD, path_join(arena, settings->root, *id)))
		return;
	if (glob(arena_format(arena, "/run/{docker*/runtime-*,containerd/runc}/*/%s*", *id), GLOB_BRACE, NULL,
		 &found) == 0 &&
	    found.gl_pathc == 1) {
		settings->root = path_parent(arena, found.gl_pathv[0]);
		*id = arena_format(arena, "%s", base_name(found.gl_pathv[0]));
	}
	globfree(&found);
}

static int load_container(struct container *c, const char *id, struct error *err)
{
	if (container_open(c, id, err) < 0)
		return err->errnum == ENOENT ? fail(err, "%s is neither a container's ID nor a bundle", id)
					     : -1;
	/* Its first process keeps what it began with. A later demotion takes only the network and some
	 * limits. */
	c->state.demoted &= !c->state.demoted_by_exec;
	if (config_restore(c, err) < 0 || config_apply_level(c, err) < 0)
		return -1;
	if (c->state.demoted_by_exec) {
		c->state.demoted = true;
		c->level.no_network = true;
		c->level.inbound = INBOUND_NONE;
		c->level.name = STRICTEST_LEVEL;
	}
	/* An update may have changed them. */
	if (container_status(c) != STATUS_STOPPED)
		c->spec->os.resources = cgroup_limits(c->arena, &c->state.cgroup);
	return egress_restore(c, err);
}

static void print_section(const struct json *report, const char *key, const char *title)
{
	const struct json *list = json_get(report, key);

	if (list->length > 0)
		printf("%s\n", title);
	json_for_each(sentence, list)
		printf("  - %s\n", printable(report->arena, sentence->text));
}

static int run(const struct invocation *call, struct error *err)
{
	struct settings settings = call->settings;
	scoped_container struct container c = container_new(call->arena, &settings);
	const char *name = id_operand(call);
	bool is_bundle =
		strchr(name, '/') || file_exists(AT_FDCWD, arena_format(call->arena, "%s/config.json", name));

	if (!is_bundle)
		look_under_engines(call->arena, &settings, &name);
	bool is_loaded = (is_bundle ? load_bundle(&c, name, err) : load_container(&c, name, err)) == 0;

	if (!is_loaded && err->kind != ERROR_REFUSED)
		return -1;
	for_each(mount, c.spec->mounts)
		if (mount_binds(mount))
			mount->source = resolve_path(c.arena, mount->source);
	struct subject subject = {
		.spec = c.spec,
		.level = &c.level,
		.own_namespaces = c.state.namespaces,
		.secrets = secrets_find(c.arena, c.spec->process->env, &c.level),
		.hosts = c.egress ? c.egress->hosts : (struct strings){ 0 },
		.credentials = c.egress ? c.egress->credentials : (struct strings){ 0 },
		.scratch = scratch_add_to_spec(&c),
		.is_session = container_is_session(&c),
		.refusal = is_loaded ? NULL : err->text,
	};
	struct json *report = explain(c.arena, &subject);
	int status = is_loaded ? 0 : EXIT_REFUSED;

	if (*(bool *)call->values)
		return print_json(report, JSON_ONE_LINE, err) < 0 ? -1 : status;
	print_section(report, "warnings", "Warnings:");
	print_section(report, "can", arena_format(c.arena, "At trust level %s, it can:", c.level.name));
	print_section(report, "cannot", "It cannot:");
	return status;
}

const struct command explain_command = {
	.name = "explain",
	.operands = "BUNDLE|ID",
	.least_operands = 1,
	.most_operands = 1,
	.summary = "Say what a container can and cannot do",
	WITH_OPTIONS(options, bool),
	.run = run,
	.takes_global_flags = true,
};
