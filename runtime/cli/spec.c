#include "base/embedded.h"
#include "base/file.h"
#include "cli/command.h"

static const struct option options[] = {
	{ "bundle", "b", "DIR", set_text, 0, "where to write it; by default here" },
	{ 0 },
};

static int write_spec(const struct invocation *call, struct error *err)
{
	const char *bundle = *(const char **)call->values,
		   *text = embedded_file("bundle-templates/default.json");
	const char *path = arena_format(call->arena, "%s/config.json", is_empty(bundle) ? "." : bundle);

	if (create_file(AT_FDCWD, path, 0666, text, strlen(text)) == 0)
		return 0;
	return errno == EEXIST ? fail(err, "%s exists: remove it first", path)
			       : fail_errno(err, "create %s", path);
}

const struct command spec_command = {
	.name = "spec",
	.summary = "Write a starter config.json",
	WITH_OPTIONS(options, const char *),
	.run = write_spec,
};
