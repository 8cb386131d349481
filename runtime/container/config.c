#include "container/config.h"

#include "base/file.h"
#include "policy/tighten.h"

#define CONFIG_FILE "config.json"

static int decode(struct container *c, const struct json *config, struct error *err)
{
	if (spec_decode(config, &c->spec, err) < 0)
		return fail_while(err, CONFIG_FILE);
	c->spec->root.path = path_join(c->arena, c->state.bundle, c->spec->root.path);
	for_each(mount, c->spec->mounts)
		if ((mount->kind & MOUNT_BIND) && mount->source && mount->source[0] != '/')
			mount->source = path_join(c->arena, c->state.bundle, mount->source);
	return 0;
}

static int begin(struct container *c, const char *id, const struct json *config, struct error *err)
{
	if (container_check_id(id, err) < 0 || decode(c, config, err) < 0 ||
	    level_find(c->settings->trust, &c->level, err) < 0 ||
	    level_follow_annotation(&c->level, c->spec, err) < 0)
		return -1;
	level_override(&c->level, &c->state.overrides);
	c->state.id = id;
	c->state.rootfs = c->spec->root.path;
	c->state.trust = c->level.name;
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
	return tighten_spec(c->arena, c->spec, &c->level, err);
}

int config_save(const struct container *c, struct error *err)
{
	if (replace_file(c->dir_fd, CONFIG_FILE, CONFIG_FILE ".new", 0600, c->config_text.data,
			 c->config_text.length) < 0)
		return fail_errno(err, "save a copy of " CONFIG_FILE);
	return 0;
}

static int restore_level(struct container *c, struct error *err)
{
	if (level_find(c->state.trust, &c->level, err) < 0)
		return -1;
	if (c->state.demoted)
		level_demote(&c->level);
	level_override(&c->level, &c->state.overrides);
	return 0;
}

int config_restore(struct container *c, struct error *err)
{
	struct json *config;

	if (restore_level(c, err) < 0)
		return -1;
	if (c->spec)
		return 0;
	if (json_parse_file(c->arena, c->dir_fd, CONFIG_FILE, &c->config_text, &config, err) < 0)
		return fail_while(err, "the container's saved config");
	return decode(c, config, err);
}

int config_demote(struct container *c, struct error *err)
{
	c->state.demoted = true;
	return restore_level(c, err) < 0 ? -1 : config_apply_level(c, err);
}
