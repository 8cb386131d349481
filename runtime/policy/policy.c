#include "policy/policy.h"

#include "base/yaml.h"

const struct policy builtin_policy = { 0 };

static const struct level *find_own(const struct policy *policy, const char *name)
{
	for_each(level, policy->levels)
		if (same(level->name, name))
			return level;
	return NULL;
}

static const struct level *find(const struct policy *policy, const char *name)
{
	return find_own(policy, name) ? find_own(policy, name) : builtin_level(name);
}

int policy_level(const struct policy *policy, const char *name, struct level *level, struct error *err)
{
	scoped_buffer struct buffer choices = { 0 };

	if (find(policy, name)) {
		*level = *find(policy, name);
		return 0;
	}
	for_each(own, policy->levels) {
		if (!builtin_level(own->name)) {
			buffer_add_text(&choices, own->name);
			buffer_add_text(&choices, ", ");
		}
	}
	return fail(err, "\"%s\" is not a trust level: choose %suntrusted, unknown, trusted or oci", name,
		    choices.data ? choices.data : "");
}

static int define_level(struct policy *policy, const struct json *node, size_t depth, struct error *err);

/* The level that a new one extends, which may come later in the file. */
static int find_base(struct policy *policy, const struct json *node, size_t depth, struct level *base,
		     struct error *err)
{
	const struct json *extends = schema_member(node, "extends");
	const char *name = json_get_string(node, "extends");
	const struct json *definition = json_get(node->parent, name);

	if (is_empty(node->key) || !consists_of(node->key, LETTERS DIGITS "_-"))
		return json_fail(node, err, "a level's name has only letters, digits, _ and -");
	if (!name)
		return json_fail(extends, err, "a new level needs `extends: LEVEL`");
	if (depth > node->parent->length)
		return json_fail(extends, err, "these levels extend each other in a circle");
	if (definition && define_level(policy, definition, depth + 1, err) < 0)
		return -1;
	return policy_level(policy, name, base, err) < 0 ? failed(json_blame(extends, err)) : 0;
}

static int define_level(struct policy *policy, const struct json *node, size_t depth, struct error *err)
{
	const struct level *builtin = builtin_level(node->key);
	struct level level = builtin ? *builtin : (struct level){ 0 };

	if (find_own(policy, node->key) || (builtin && node->kind == JSON_NULL))
		return 0;
	if (builtin && json_get(node, "extends"))
		return json_fail(json_get(node, "extends"), err, "a built-in level extends nothing");
	if (!builtin && find_base(policy, node, depth, &level, err) < 0)
		return -1;
	if (!is_sandbox(&level))
		return json_fail(node, err, "oci is exactly runc, so it cannot be changed or extended");
	level.name = node->key;
	if (schema_decode(&level_schema, node, &level, err) < 0)
		return -1;
	*list_add(node->arena, &policy->levels) = level;
	return 0;
}

static int decode_levels(const struct json *root, void *value, struct error *err)
{
	const struct json *levels = json_get(root, "levels");
	struct policy *policy = value;

	if (levels && levels->kind != JSON_OBJECT && levels->kind != JSON_NULL)
		return json_fail(levels, err, "expected the names of levels, each with its keys");
	json_for_each(node, levels)
		if (define_level(policy, node, 0, err) < 0)
			return -1;
	/* Taken as absent, it would leave containers unconfined. */
	if (json_get(root, "default_level") && !policy->default_level)
		return json_fail(json_get(root, "default_level"), err, "has no value");
	if (policy->default_level &&
	    policy_level(policy, policy->default_level, &(struct level){ 0 }, err) < 0)
		return failed(json_blame(json_get(root, "default_level"), err));
	return 0;
}

static const struct field fields[] = {
	FIELD(policy, "version", version, AS_FORMAT_VERSION(POLICY_FORMAT_VERSION)),
	FIELD(policy, "default_level", default_level, AS_STRING),
	{ "levels", .schema = AS_HANDLED_ELSEWHERE },
	FIELD(policy, "scan", scan, &scan_policy_schema),
	FIELD(policy, "audit", audit, &audit_policy_schema),
	FIELD(policy, "network", network, &network_policy_schema),
	FIELD(policy, "credentials", credentials, &credentials_schema),
	{ 0 },
};

int policy_parse(struct arena *arena, const char *text, size_t length, struct policy *policy,
		 struct error *err)
{
	struct json *root;

	policy->text = arena_copy(arena, text, length);
	policy->length = length;
	if (yaml_parse(arena, policy->text, length, &root, err) < 0)
		return -1;
	return schema_decode(AS_OBJECT(struct policy, fields, decode_levels), root, policy, err);
}

int policy_follow_annotation(struct arena *arena, const struct policy *policy, const struct spec *spec,
			     struct level *level, struct error *err)
{
	const char *name = spec_annotation(spec, TRUST_ANNOTATION);
	struct level asked;

	if (!name)
		return 0;
	if (policy_level(policy, name, &asked, err) < 0)
		return fail_while(err, "annotations[\"" TRUST_ANNOTATION "\"]");
	if (asked.strictness >= level->strictness)
		level_narrow(arena, level, &asked);
	return 0;
}

void policy_demote(struct arena *arena, const struct policy *policy, struct level *level)
{
	struct level before = *level;

	level_narrow(arena, level, find(policy, STRICTEST_LEVEL));
	memcpy(level->on_verdict, before.on_verdict, sizeof(level->on_verdict));
	level->grades = before.grades;
}
