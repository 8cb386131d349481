/* The `credentials` section. */
#include <ctype.h>

#include "base/path.h"
#include "policy/level.h"
#include "policy/network.h"

#define DEFAULT_LIFETIME_MS (5 * MINUTE_MS)
/* Each has an address of its own in the container. */
#define MAX_CREDENTIALS 250

/* The gate writes these itself. */
static const char *const reserved_headers[] = { "Host", "Connection", "Content-Length", "Transfer-Encoding" };

const struct credential *credential_find(struct credentials credentials, const char *name)
{
	for_each(credential, credentials)
		if (same(credential->name, name))
			return credential;
	return NULL;
}

static bool can_have_credentials(const char *level)
{
	return !same(level, STRICTEST_LEVEL) && !same(level, "oci");
}

bool credential_serves(const struct credential *credential, const char *level)
{
	return credential->levels.count > 0 ? strings_contain(credential->levels.items, level)
					    : can_have_credentials(level);
}

bool credential_covers(const struct credential *credential, const char *target)
{
	scoped_arena struct arena arena = { 0 };
	const char *rest = after_prefix(target, credential->upstream.path);

	if (!rest || target[0] != '/' || !strchr("/?", rest[0]))
		return false;
	/* Servers differ on what divides a path, and some decode it twice. */
	const char *path = text_before(&arena, rest, "?");
	struct strings parts = split(&arena, percent_decode(&arena, percent_decode(&arena, path)), "/\\;?#");

	return !strings_contain(parts.items, "..");
}

static int decode_upstream(const struct json *node, void *value, struct error *err)
{
	struct url *url = value;

	if (node->kind != JSON_STRING || !parse_url(node->arena, node->text, url) || !url->is_https)
		return json_fail(node, err, "give a URL that starts with https://");
	if (url->userinfo || strpbrk(url->path, "?#"))
		return json_fail(node, err, "give a URL with no user, query or fragment");
	url->path = arena_copy(node->arena, url->path, strlen(url->path) - ends_with(url->path, "/"));
	return 0;
}

static int check_name(const struct json *node, void *value, struct error *err)
{
	if (!isalpha((unsigned char)node->text[0]) || !consists_of(node->text, LETTERS DIGITS "_-"))
		return json_fail(node, err, "give a letter, and then only letters, digits, _ and -");
	return 0;
}

static int check_header(const struct json *node, void *value, struct error *err)
{
	for_each_row(header, reserved_headers)
		if (strcasecmp(*header, node->text) == 0)
			return json_fail(node, err, "%s cannot carry a secret", *header);
	return check_name(node, value, err);
}

static int check_variable(const struct json *node, void *value, struct error *err)
{
	if (is_empty(node->text) || !consists_of(node->text, LETTERS DIGITS "_"))
		return json_fail(node, err, "give a variable's name: letters, digits and _");
	return 0;
}

static int check_prefix(const struct json *node, void *value, struct error *err)
{
	for (const char *letter = node->text; *letter; letter++)
		if (!isprint((unsigned char)*letter))
			return json_fail(node, err, "give one line of ASCII");
	return 0;
}

/* The text is not quoted back: it may be the secret itself. */
static int check_path(const struct json *node, void *value, struct error *err)
{
	return node->text[0] == '/' ? 0 : json_fail(node, err, "give an absolute path");
}

/* The policy's own levels are not decoded yet, so they are looked for in its tree. */
static int check_level(const struct json *node, void *value, struct error *err)
{
	const struct json *root = node;

	if (!can_have_credentials(node->text))
		return json_fail(node, err, "trust level %s never has a credential", node->text);
	if (builtin_level(node->text))
		return 0;
	while (root->parent)
		root = root->parent;
	return json_get(json_get(root, "levels"), node->text)
		       ? 0
		       : json_fail(node, err, "\"%.80s\" is not a trust level", node->text);
}

static const char *variable_for(struct arena *arena, const char *name, const char *suffix)
{
	char *variable = arena_format(arena, "%s%s", name, suffix);

	for (char *letter = variable; *letter; letter++)
		*letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
	return variable;
}

static int finish_credential(const struct json *node, void *value, struct error *err)
{
	struct credential *credential = value;
	const char *program = credential->command.count > 0 ? credential->command.items[0] : NULL;

	if (!!credential->file + !!credential->env + !!program != 1)
		return json_fail(node, err, "give exactly one of file, env and command");
	if (program && !is_name_or_absolute(program))
		return json_fail(schema_member(node, "command"), err,
				 "give a program on PATH, or an absolute path");
	if (credential->levels.count + credential->projects.count == 0)
		return json_fail(node, err, "say who may use it, with levels, projects or both");
	if (!credential->header)
		credential->header = "Authorization";
	if (!credential->prefix)
		credential->prefix = strcasecmp(credential->header, "Authorization") == 0 ? "Bearer " : "";
	if (!credential->lifetime_ms)
		credential->lifetime_ms = DEFAULT_LIFETIME_MS;
	if (!credential->url_variable)
		credential->url_variable = variable_for(node->arena, credential->name, "_BASE_URL");
	if (!credential->key_variable)
		credential->key_variable = variable_for(node->arena, credential->name, "_API_KEY");
	return 0;
}

static const struct field fields[] = {
	REQUIRED(credential, "name", name, AS_CHECKED_STRING(check_name)),
	REQUIRED(credential, "upstream", upstream, AS_CUSTOM(struct url, decode_upstream)),
	FIELD(credential, "ca_file", ca_file, AS_CHECKED_STRING(check_path)),
	FIELD(credential, "header", header, AS_CHECKED_STRING(check_header)),
	FIELD(credential, "prefix", prefix, AS_CHECKED_STRING(check_prefix)),
	FIELD(credential, "file", file, AS_CHECKED_STRING(check_path)),
	FIELD(credential, "env", env, AS_CHECKED_STRING(check_variable)),
	FIELD(credential, "command", command, AS_STRINGS),
	FIELD(credential, "json_key", json_key, AS_STRING),
	FIELD(credential, "lifetime", lifetime_ms, AS_DURATION),
	FIELD(credential, "levels", levels, AS_LIST(AS_CHECKED_STRING(check_level))),
	FIELD(credential, "projects", projects, AS_LIST(AS_CHECKED_STRING(check_path))),
	FIELD(credential, "url_variable", url_variable, AS_CHECKED_STRING(check_variable)),
	FIELD(credential, "key_variable", key_variable, AS_CHECKED_STRING(check_variable)),
	{ 0 },
};

static int check_credentials(const struct json *node, void *value, struct error *err)
{
	const struct credentials *credentials = value;

	for_each(credential, *credentials)
		if (credential_find(*credentials, credential->name) != credential)
			return json_fail(node, err, "two entries are named %s", credential->name);
	return 0;
}

const struct schema credentials_schema = {
	.codec = &codec_list,
	.size = sizeof(struct credentials),
	.max = MAX_CREDENTIALS,
	.item = AS_OBJECT(struct credential, fields, finish_credential),
	.check = check_credentials,
};
