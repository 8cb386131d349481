#include "session/reply.h"

#include "base/redact.h"

static const struct field error_fields[] = {
	REQUIRED(cell_error, "name", name, AS_STRING),
	REQUIRED(cell_error, "value", value, AS_STRING),
	REQUIRED(cell_error, "traceback", traceback, AS_STRING),
	{ 0 },
};
static const struct schema error_schema = OBJECT_SCHEMA(struct cell_error, error_fields, NULL);

static int check_results(const struct json *node, void *value, struct error *err)
{
	const struct json *results = ((const struct reply *)value)->results;
	bool is_right = results->kind == JSON_ARRAY;

	json_for_each(forms, results)
		is_right &= forms->kind == JSON_OBJECT;
	return is_right ? 0 : json_fail(results, err, "must be an array of objects");
}

static const struct field reply_fields[] = {
	REQUIRED(reply, "exit_code", exit_code, AS_RANGE(int32_t, 0, 255)),
	REQUIRED(reply, "results", results, AS_TREE),
	FIELD(reply, "error", error, AS_OPTIONAL(&error_schema)),
	{ 0 },
};

/* Base64 can have the shape of a token by chance, and a mask would ruin the image. */
static bool is_binary(const struct json *node)
{
	return same(node->key, "image/png") || same(node->key, "image/jpeg") ||
	       same(node->key, "application/pdf");
}

static void mask(struct json *node, struct strings secrets)
{
	if (node->kind == JSON_STRING) {
		scoped_redactor struct redactor redactor = { secrets, is_binary(node) };
		scoped_buffer struct buffer masked = { 0 };

		redactor_feed(&redactor, node->text, node->length, &masked);
		redactor_finish(&redactor, &masked);
		node->text = masked.length > 0 ? arena_copy(node->arena, masked.data, masked.length) : "";
		node->length = masked.length;
	}
	node->key = redact(node->arena, secrets, node->key);
	json_for_each(child, node)
		mask(child, secrets);
}

int reply_parse(struct arena *arena, const char *text, size_t length, const struct strings *secrets,
		struct reply *reply, struct error *err)
{
	struct reply parsed = { 0 };
	struct json *root;

	if (json_parse(arena, text, length, &root, err) < 0)
		return -1;
	if (secrets)
		mask(root, *secrets);
	if (schema_decode(AS_OBJECT(struct reply, reply_fields, check_results), root, &parsed, err) < 0)
		return -1;
	*reply = parsed;
	return 0;
}

void reply_describe(const struct reply *reply, struct json *node)
{
	struct arena *arena = node->arena;

	json_attach(node, "results", reply->results ? reply->results : json_new(arena, JSON_ARRAY));
	json_attach(node, "error",
		    reply->error ? schema_encode(arena, &error_schema, reply->error)
				 : json_new(arena, JSON_NULL));
}
