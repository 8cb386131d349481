#include <stdio.h>

#include "base/subprocess.h"
#include "cli/command.h"
#include "container/control.h"

struct values {
	uint32_t format;
};

static const struct option options[] = { FORMAT_OPTION(struct values), { 0 } };

static bool is_listed(struct pids pids, const char *text)
{
	uint64_t number;

	for_each(pid, pids)
		if (parse_unsigned(text, &number) && number == (uint64_t)*pid)
			return true;
	return false;
}

/* The host's `ps`, cut down to the container's processes. */
static int print_table(const struct invocation *call, struct pids pids, struct error *err)
{
	struct arena *arena = call->arena;
	struct strings args = strings_from(arena, call->line.operands.items);

	args.items[0] = "ps";
	if (args.count == 1)
		*list_add(arena, &args) = "-ef";

	scoped_subprocess struct subprocess ps = { .path = find_program(arena, "ps"), .args = args.items };

	if (!ps.path)
		return fail(err, "the table needs the host's ps: install it, or use --format json");
	if (subprocess_check(&ps, err) < 0)
		return -1;
	struct strings lines = split(arena, ps.output.data, "\n");
	struct strings headings = split(arena, lines.count > 0 ? lines.items[0] : "", " ");
	size_t column = 0;

	while (column < headings.count && !same(headings.items[column], "PID"))
		column++;
	if (column == headings.count)
		return fail(err, "the output of ps has no PID column");
	for_each(line, lines) {
		struct strings cells = split(arena, *line, " ");

		if (line == lines.items || (column < cells.count && is_listed(pids, cells.items[column])))
			puts(*line);
	}
	return 0;
}

static int list_processes(const struct invocation *call, struct error *err)
{
	const struct values *values = call->values;
	scoped_container struct container c = container_new(call->arena, &call->settings);
	struct json *array = json_new(call->arena, JSON_ARRAY);
	struct pids pids = { 0 };

	if (container_open(&c, id_operand(call), err) < 0 || container_list_pids(&c, &pids, err) < 0)
		return -1;
	if (values->format == FORMAT_TABLE)
		return print_table(call, pids, err);
	for_each(pid, pids)
		json_add_unsigned(array, NULL, (uint64_t)*pid);
	return print_json_list(array, err);
}

const struct command ps_command = {
	.name = "ps",
	.operands = "ID [PS ARGUMENT...]",
	.least_operands = 1,
	.most_operands = ANY_COUNT,
	.summary = "List the processes in a container",
	WITH_OPTIONS(options, struct values),
	.run = list_processes,
	.flags_end_at_operand = true,
};
