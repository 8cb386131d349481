#include "container/config.h"

#include <sched.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/hex.h"
#include "base/path.h"
#include "policy/idle.h"
#include "policy/secrets.h"
#include "policy/tighten.h"

#define CONFIG_FILE "config.json"

static int decode(struct container *c, const struct json *config, struct error *err)
{
	if (spec_decode(config, &c->spec, err) < 0)
		return fail_while(err, CONFIG_FILE);
	c->spec->root.path = path_join(c->arena, c->state.bundle, c->spec->root.path);
	for_each(mount, c->spec->mounts) {
		const char *inner = after_prefix(mount->destination, c->spec->root.path);

		if ((mount->kind & MOUNT_BIND) && mount->source && mount->source[0] != '/')
			mount->source = path_join(c->arena, c->state.bundle, mount->source);
		/* runc also takes a destination by its path on the host. */
		if (inner && inner[0] == '/')
			mount->destination = inner;
	}
	return 0;
}

/* Anyone can forge these, and gains nothing: no code of the container's runs in it. */
static bool is_pause_container(const struct spec *spec)
{
	const char *const *args = strings_or_none(spec->process->args);

	return same(spec_annotation(spec, "io.kubernetes.cri.container-type"), "sandbox") ||
	       same(spec_annotation(spec, "io.kubernetes.cri-o.ContainerType"), "sandbox") ||
	       (same(args[0], "/catatonit") && same(args[1], "-P") && !args[2]);
}

/* An engine does not say what its container is for, so the first command must. */
static void classify(struct container *c)
{
	struct strings args = c->spec->process->args;
	enum idleness idleness = idleness_of(c->arena, args);

	if (is_pause_container(c->spec)) {
		c->state.first = FIRST_IS_IDLE_LOOP;
		return;
	}
	/* A program that only waits would leave what others start as zombies, to fill the process limit. */
	if (idleness != NOT_IDLE && !is_init_program(args.items[0]) &&
	    spec_creates_namespace(c->spec, CLONE_NEWPID))
		c->state.first = idleness == IDLE_AT_PROMPT || is_shell(args.items[0]) ? FIRST_IS_REAPER
										       : FIRST_IS_CHILDLESS;
	if (idleness == IDLE_FOR_EVER && c->level.has_sessions)
		c->state.span = UNTIL_DELETED;
}

static int begin(struct container *c, const char *id, const struct json *config, struct error *err)
{
	c->policy = c->settings->policy;
	c->state.overrides = c->settings->overrides;
	if (container_check_id(id, err) < 0 || decode(c, config, err) < 0 ||
	    policy_level(c->policy, c->settings->trust, &c->level, err) < 0 ||
	    level_override(c->arena, &c->level, &c->state.overrides, err) < 0 ||
	    policy_follow_annotation(c->arena, c->policy, c->spec, &c->level, err) < 0)
		return -1;
	c->state.id = id;
	c->state.rootfs = c->spec->root.path;
	c->state.trust = c->level.name;
	c->state.narrowed_from = c->level.narrowed_from;
	if (has_engine(c) && is_sandbox(&c->level))
		classify(c);
	c->state.salt = random_hex(c->arena, SALT_BYTES);
	c->state.has_policy = c->policy->path;
	c->state.audit_dir = c->audit.path = c->settings->audit_dir;
	return 0;
}

int config_read_bundle(struct container *c, const char *id, const char *bundle, struct error *err)
{
	struct json *config;

	c->state.bundle = is_empty(bundle) ? "." : bundle;
	if (absolute_path(c->arena, &c->state.bundle, err) < 0 ||
	    json_parse_file(c->arena, AT_FDCWD, path_join(c->arena, c->state.bundle, CONFIG_FILE),
			    &c->config_text, &config, err) < 0)
		return -1;
	return begin(c, id, config, err);
}

int config_adopt(struct container *c, const char *id, const char *bundle, const struct json *config,
		 struct error *err)
{
	c->state.bundle = bundle;
	json_print(config, JSON_ONE_LINE, &c->config_text);
	return begin(c, id, config, err);
}

int config_apply_level(struct container *c, struct error *err)
{
	if (tighten_spec(c->arena, c->spec, &c->level, err) < 0)
		return -1;
	/* The pod's other containers find its address through this one, and each then leaves that by itself.
	 */
	c->spec->isolate_network &= c->state.first != FIRST_IS_IDLE_LOOP;
	return 0;
}

int config_save(const struct container *c, struct error *err)
{
	if (replace_file(c->dir_fd, CONFIG_FILE, CONFIG_FILE ".new", 0600, c->config_text.data,
			 c->config_text.length) < 0)
		return fail_errno(err, "save a copy of " CONFIG_FILE);
	if (c->policy->path && replace_file(c->dir_fd, POLICY_FILE, POLICY_FILE ".new", 0600, c->policy->text,
					    c->policy->length) < 0)
		return fail_errno(err, "save a copy of the policy");
	return 0;
}

const char *config_policy_path(const struct container *c)
{
	return c->state.has_policy ? container_path(c, POLICY_FILE) : NULL;
}

static int restore_level(struct container *c, struct error *err)
{
	const struct state *state = &c->state;
	struct level annotated;

	if ((!c->policy->path && policy_load(c->arena, config_policy_path(c), &c->policy, err) < 0) ||
	    policy_level(c->policy, state->narrowed_from ? state->narrowed_from : state->trust, &c->level,
			 err) < 0 ||
	    level_override(c->arena, &c->level, &state->overrides, err) < 0 ||
	    policy_level(c->policy, state->trust, &annotated, err) < 0)
		return -1;
	level_narrow(c->arena, &c->level, &annotated);
	if (state->demoted) {
		policy_demote(c->arena, c->policy, &c->level);
		/* What the operator chose for this run stays, but for the network. */
		limits_override(&c->level.limits, &state->overrides.limits);
		secrets_keep(c->arena, state->overrides.keep_env, &c->level.keep_env);
	}
	return 0;
}

int config_restore(struct container *c, struct error *err)
{
	struct json *config;
	struct stat file;

	if (restore_level(c, err) < 0)
		return -1;
	if (c->spec)
		return 0;
	if (json_parse_file(c->arena, c->dir_fd, CONFIG_FILE, &c->config_text, &config, err) < 0)
		return fail_while(err, "the container's saved config");
	if (fstatat(c->dir_fd, CONFIG_FILE, &file, 0) == 0)
		c->config_saved = file.st_mtim;
	return decode(c, config, err);
}

/* At its creation a container can leave a namespace that it joined. Later, it can only lower its links. */
static int check_network_can_end(const struct container *c, struct error *err)
{
	bool is_own = c->state.init.pid == 0 ? c->state.namespaces & CLONE_NEWNET
					     : spec_creates_namespace(c->spec, CLONE_NEWNET);

	if (c->level.no_network || is_own)
		return 0;
	return fail_as(err, ERROR_REFUSED,
		       "the verdict calls for trust level " STRICTEST_LEVEL
		       ", which has no network, and the container's network namespace is not its own");
}

int config_demote(struct container *c, struct error *err)
{
	if (check_network_can_end(c, err) < 0)
		return -1;
	c->state.demoted = true;
	c->state.demoted_by_exec = c->state.init.pid != 0;
	if (restore_level(c, err) < 0)
		return -1;
	secrets_withhold(c->arena, c->spec->process, &c->level, c->state.salt);
	return config_apply_level(c, err);
}
