#include "container/egress_secret.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/subprocess.h"
#include "container/egress_protocol.h"

#define COMMAND_TIMEOUT_MS (30 * SECOND_MS)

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

int egress_read_secret(const struct credential *credential, struct buffer *secret, struct error *err)
{
	if (read_source(credential, secret, err) < 0)
		return -1;
	while (secret->length > 0 && isspace((unsigned char)secret->data[secret->length - 1]))
		secret->data[--secret->length] = '\0';
	if (secret->length == 0)
		return fail(err, "the secret is empty");
	if (secret->length > MAX_SECRET_BYTES)
		return fail(err, "the secret is longer than %d bytes", MAX_SECRET_BYTES);
	for (size_t index = 0; index < secret->length; index++)
		if (!isprint((unsigned char)secret->data[index]))
			return fail(err, "the secret is not one line of ASCII");
	return 0;
}
