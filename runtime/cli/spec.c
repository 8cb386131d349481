#include "base/embedded.h"
#include "base/file.h"
#include "cli/command.h"

struct values {
	const char *bundle, *template;
	bool rootless;
};

#define TEMPLATES "default|python|node|shell|rootless"

static int set_template(const struct option_value *value, struct error *err)
{
	if (!strings_contain(split(value->arena, TEMPLATES, "|").items, value->text))
		return fail(err, "choose from " TEMPLATES);
	return set_text(value, err);
}

// clang-format off
#define AT(member) offsetof(struct values, member)
static const struct option options[] = {
	{ "bundle", "b", "DIR", set_text, AT(bundle), "where to write it; by default here" },
	{ "template", NULL, "NAME", set_template, AT(template), TEMPLATES },
	{ "rootless", NULL, NULL, set_switch, AT(rootless), "the same as --template rootless" },
	{ 0 },
};
// clang-format on

static void set_host_id(struct json *config, const char *key, uint32_t id)
{
	struct json *mapping = json_get(json_get(config, "linux"), key)->first;

	json_remove(mapping, "hostID");
	json_add_unsigned(mapping, "hostID", id);
}

static void drop_cgroup_namespace(struct json *config)
{
	struct json *os = json_get(config, "linux"), *all = json_get(os, "namespaces");

	json_remove(os, "namespaces");
	struct json *kept = json_add(os, "namespaces", JSON_ARRAY);

	json_for_each(namespace, all) {
		const char *type = json_get_string(namespace, "type");

		if (!same(type, "cgroup"))
			json_add_string(json_add(kept, NULL, JSON_OBJECT), "type", type);
	}
}

static int render(struct arena *arena, const char *name, struct buffer *out, struct error *err)
{
	const char *text = embedded_file(arena_format(arena, "bundle-templates/%s.json", name));
	struct json *config;

	if (json_parse(arena, text, strlen(text), &config, err) < 0)
		return -1;
	if (same(name, "rootless")) {
		set_host_id(config, "uidMappings", geteuid());
		set_host_id(config, "gidMappings", getegid());
	}
	if (cgroup_host_version() == 1)
		drop_cgroup_namespace(config);
	json_print(config, JSON_INDENTED, out);
	return 0;
}

static int write_spec(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	const char *name = values->template ? values->template : values->rootless ? "rootless" : "default";
	const char *path =
		arena_format(call->arena, "%s/config.json", is_empty(values->bundle) ? "." : values->bundle);
	scoped_buffer struct buffer text = { 0 };

	if (values->rootless && !same(name, "rootless"))
		return fail(err, "--rootless is a template of its own: give it or --template");
	if (render(call->arena, name, &text, err) < 0)
		return -1;
	if (create_file(AT_FDCWD, path, 0666, text.data, text.length) == 0)
		return 0;
	return errno == EEXIST ? fail(err, "%s exists: remove it first", path)
			       : fail_errno(err, "create %s", path);
}

const struct command spec_command = {
	.name = "spec",
	.summary = "Write a starter config.json",
	WITH_OPTIONS(options, struct values),
	.run = write_spec,
};
