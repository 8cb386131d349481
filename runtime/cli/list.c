#include <stdio.h>

#include "base/file.h"
#include "base/log.h"
#include "base/passwd.h"
#include "base/utf8.h"
#include "cli/command.h"

struct values {
	uint32_t format;
	bool quiet;
};

static const struct option options[] = {
	FORMAT_OPTION(struct values),
	{ "quiet", "q", NULL, set_switch, offsetof(struct values, quiet), "print only the IDs" },
	{ 0 },
};

static const struct pair columns[] = {
	{ "ID", "id" },		{ "PID", "pid" },	  { "STATUS", "status" },
	{ "BUNDLE", "bundle" }, { "CREATED", "created" }, { "OWNER", "owner" },
};

static int collect(const struct invocation *call, struct json *all, struct error *err)
{
	scoped_fd int root_fd = open_private_directory(call->settings.root, false, err);
	const char *name = passwd_lookup(call->arena, geteuid()).name;
	const char *owner = name ? name : arena_format(call->arena, "#%u", geteuid());
	struct strings ids = { 0 };

	if (root_fd < 0)
		return err->errnum == ENOENT && !call->settings.root_was_given
			       ? 0
			       : fail_while(err, "state root");
	if (list_directory(call->arena, root_fd, DT_UNKNOWN, &ids) < 0)
		return fail_errno(err, "list %s", call->settings.root);
	for_each(id, ids) {
		scoped_container struct container c = container_new(call->arena, &call->settings);
		struct json *node;

		if (container_check_id(*id, err) < 0)
			continue;
		if (container_open(&c, *id, err) == 0 && describe_container(&c, owner, &node, err) == 0)
			json_attach(all, NULL, node);
		/* The others are another runtime's, or were just deleted. */
		else if (err->errnum != ENOENT)
			tell_user("%s: %s", *id, err->text);
	}
	return 0;
}

static const char *cell(const struct json *row, size_t column)
{
	return row ? printable(row->arena, json_get(row, columns[column].value)->text) : columns[column].key;
}

/* A NULL row is the heading. */
static void print_row(const struct json *row, const int *widths)
{
	for (size_t column = 0; column < ARRAY_SIZE(columns) - 1; column++)
		printf("%-*s   ", widths[column], cell(row, column));
	puts(cell(row, ARRAY_SIZE(columns) - 1));
}

static void print_table(const struct json *all)
{
	int widths[ARRAY_SIZE(columns)];

	for (size_t column = 0; column < ARRAY_SIZE(columns); column++) {
		widths[column] = (int)strlen(cell(NULL, column));
		json_for_each(row, all)
			if ((int)strlen(cell(row, column)) > widths[column])
				widths[column] = (int)strlen(cell(row, column));
	}
	print_row(NULL, widths);
	json_for_each(row, all)
		print_row(row, widths);
}

static int list(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	struct json *all = json_new(call->arena, JSON_ARRAY);

	if (collect(call, all, err) < 0)
		return -1;
	if (values->quiet) {
		json_for_each(row, all)
			puts(json_get_string(row, "id"));
		return 0;
	}
	if (values->format == FORMAT_JSON)
		return print_json_list(all, err);
	print_table(all);
	return 0;
}

const struct command list_command = {
	.name = "list",
	.summary = "List the containers under the state root",
	WITH_OPTIONS(options, struct values),
	.run = list,
};
