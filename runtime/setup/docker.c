/* Docker's daemon.json. An edit keeps each key, in order, and each number as it was written. */
#include "base/json.h"
#include "policy/level.h"
#include "setup/engine.h"

static int parse(const struct edit *edit, struct json **root, struct error *err)
{
	/* Docker takes an empty file. */
	const char *text = edit->text[strspn(edit->text, " \t\r\n")] ? edit->text : "{}";

	if (json_parse(edit->arena, text, strlen(text), root, err) < 0)
		return -1;
	return (*root)->kind == JSON_OBJECT ? 0 : fail(err, "expected a JSON object");
}

static int print(struct edit *edit, const struct json *root)
{
	scoped_buffer struct buffer text = { 0 };

	json_print(root, JSON_INDENTED, &text);
	edit->text = arena_copy(edit->arena, text.data, text.length);
	return 0;
}

/* Goes down to the object at `key`, and makes it if need be. */
static int descend(struct json **node, const char *key, struct error *err)
{
	struct json *child = json_get(*node, key);

	*node = child ? child : json_add(*node, key, JSON_OBJECT);
	if ((*node)->kind == JSON_NULL)
		(*node)->kind = JSON_OBJECT;
	return (*node)->kind == JSON_OBJECT ? 0 : json_fail(*node, err, "expected an object");
}

/* The runtime for a level, or with NULL the one whose level the policy chooses. */
static const char *runtime_name(struct arena *arena, const char *level)
{
	return level ? arena_format(arena, RUNTIME_NAME "-%s", level) : RUNTIME_NAME;
}

/* Returns whether it changed anything, or -1. */
static int add_runtime(struct edit *edit, struct json *runtime, const char *level, struct error *err)
{
	bool is_new = !json_get(runtime, runtime_name(edit->arena, level));

	if (descend(&runtime, runtime_name(edit->arena, level), err) < 0)
		return -1;
	const char *path = json_get_string(runtime, "path");

	if (json_get(runtime, "runtimeType"))
		return json_fail(runtime, err, "has a runtimeType, which rules out a path: remove it first");
	if (!is_empty(path) && !edit_replaces(edit, path))
		return false;
	json_remove(runtime, "path");
	json_add_string(runtime, "path", edit->program);
	if (level && is_new)
		json_add_strings(runtime, "runtimeArgs", (const char *[]){ "--trust", level, NULL });
	return true;
}

static int add(struct edit *edit, struct error *err)
{
	struct json *root, *runtimes;

	if (parse(edit, &root, err) < 0)
		return -1;
	runtimes = root;
	int changed = descend(&runtimes, "runtimes", err) < 0 ? -1 : add_runtime(edit, runtimes, NULL, err);

	for (const struct level *level = builtin_levels; level->name && changed >= 0; level++)
		changed |= add_runtime(edit, runtimes, level->name, err);
	return changed > 0 ? print(edit, root) : changed;
}

/* Returns whether it was there, or -1. */
static int remove_runtime(struct json *root, const char *level, struct error *err)
{
	struct json *runtimes = json_get(root, "runtimes");
	const char *name = runtime_name(root->arena, level);

	if (!json_get(runtimes, name))
		return false;
	if (same(json_get_string(root, "default-runtime"), name))
		return refuse_to_remove_default("default-runtime", err);
	json_remove(runtimes, name);
	if (!runtimes->first)
		json_remove(root, "runtimes");
	return true;
}

static int remove_all(struct edit *edit, struct error *err)
{
	struct json *root;
	int changed = parse(edit, &root, err) < 0 ? -1 : remove_runtime(root, NULL, err);

	for (const struct level *level = builtin_levels; level->name && changed >= 0; level++)
		changed |= remove_runtime(root, level->name, err);
	return changed > 0 ? print(edit, root) : changed;
}

const struct engine docker_engine = {
	.name = "docker",
	.file = "docker/daemon.json",
	.empty = "{}\n",
	.add = add,
	.remove = remove_all,
	.reload = "reload docker",
	.usage = "docker run --runtime=" RUNTIME_NAME " IMAGE",
};
