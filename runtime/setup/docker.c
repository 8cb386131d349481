/* Docker's daemon.json. An edit keeps each key, in order, and each number as it was written. */
#include "base/json.h"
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

static int add(struct edit *edit, struct error *err)
{
	struct json *root, *runtime;

	if (parse(edit, &root, err) < 0)
		return -1;
	runtime = root;
	if (descend(&runtime, "runtimes", err) < 0 || descend(&runtime, RUNTIME_NAME, err) < 0)
		return -1;
	const char *path = json_get_string(runtime, "path");

	if (json_get(runtime, "runtimeType"))
		return json_fail(runtime, err, "has a runtimeType, which rules out a path: remove it first");
	if (!is_empty(path) && !edit_replaces(edit, path))
		return 0;
	json_remove(runtime, "path");
	json_add_string(runtime, "path", edit->program);
	return print(edit, root);
}

static int remove_runtime(struct edit *edit, struct error *err)
{
	struct json *root;

	if (parse(edit, &root, err) < 0)
		return -1;
	struct json *runtimes = json_get(root, "runtimes");

	if (!json_get(runtimes, RUNTIME_NAME))
		return 0;
	if (same(json_get_string(root, "default-runtime"), RUNTIME_NAME))
		return refuse_to_remove_default("default-runtime", err);
	json_remove(runtimes, RUNTIME_NAME);
	if (!runtimes->first)
		json_remove(root, "runtimes");
	return print(edit, root);
}

const struct engine docker_engine = {
	.name = "docker",
	.file = "docker/daemon.json",
	.empty = "{}\n",
	.add = add,
	.remove = remove_runtime,
	.reload = "reload docker",
	.usage = "docker run --runtime=" RUNTIME_NAME " IMAGE",
};
