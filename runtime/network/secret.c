#include "network/secret.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/subprocess.h"
#include "network/protocol.h"

#define COMMAND_TIMEOUT_MS (30 * SECOND_MS)
#define NOT_ONE_LINE "the secret is not one line of ASCII"

static int run_command(struct strings command, struct buffer *secret, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	const char *name = command.items[0];
	scoped_subprocess struct subprocess run = {
		.path = name[0] == '/' ? name : find_program(&arena, name),
		.args = command.items,
		.directory = "/",
		.timeout_ms = COMMAND_TIMEOUT_MS,
	};

	if (!run.path)
		return fail(err, "%s is not on PATH", name);
	if (subprocess_run(&run, err) < 0)
		return -1;
	if (run.status.code != 0)
		return fail(err, "%s ended with exit status %d", name, shell_status(run.status));
	buffer_add(secret, run.output.data ? run.output.data : "", run.output.length);
	return 0;
}

static int read_source(const struct credential *credential, struct buffer *secret, struct error *err)
{
	if (credential->command.count > 0)
		return run_command(credential->command, secret, err);
	if (credential->file)
		return read_file(AT_FDCWD, credential->file, MIB, secret) < 0
			       ? fail_errno(err, "read %s", credential->file)
			       : 0;

	const char *value = getenv(credential->env);

	if (!value)
		return fail(err, "the variable %s is not set", credential->env);
	buffer_add_text(secret, value);
	return 0;
}

/* The parser's own error is dropped, as it names the keys that it read. */
static int pick_member(struct arena *arena, const char *key, const char **text, size_t *length,
		       struct error *err)
{
	struct json *root;

	if (json_parse(arena, *text, *length, &root, err) < 0 || root->kind != JSON_OBJECT)
		return fail(err, "the secret is not a JSON object, and json_key needs one");
	if (!(*text = json_get_string(root, key)))
		return fail(err, "the secret has no string named \"%.80s\": check json_key", key);
	*length = json_get(root, key)->length;
	return 0;
}

static int check_secret(const char *secret, struct error *err)
{
	if (!*secret)
		return fail(err, "the secret is empty");
	for (const char *letter = secret; *letter; letter++)
		if (!isprint((unsigned char)*letter))
			return fail(err, NOT_ONE_LINE "%s",
				    *secret == '{' ? ": choose a member of it with json_key" : "");
	if (strlen(secret) > MAX_SECRET_BYTES)
		return fail(err, "the secret is longer than %d bytes", MAX_SECRET_BYTES);
	return 0;
}

int egress_read_secret(const struct credential *credential, struct buffer *secret, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer source = { 0 };

	if (read_source(credential, &source, err) < 0)
		return -1;

	const char *text = source.data;
	size_t length = source.length;

	if (skip_byte_order_mark(&text, &length, err) < 0 ||
	    (credential->json_key && pick_member(&arena, credential->json_key, &text, &length, err) < 0))
		return -1;
	if (strlen(text) != length)
		return fail(err, NOT_ONE_LINE);
	buffer_add_text(secret, trim(&arena, text));
	return check_secret(secret->data, err);
}
