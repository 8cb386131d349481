#include <stdio.h>

#include "cli/command.h"
#include "setup/checkup.h"

#define REPORT_VERSION 1

static const char *const health_names[] = {
	[HEALTH_OK] = "ok",
	[HEALTH_WARNING] = "warning",
	[HEALTH_PROBLEM] = "problem",
};

static const struct option options[] = {
	{ "json", NULL, NULL, set_switch, 0, "print the checks as one JSON object" },
	{ 0 },
};

static void print_table(const struct checkup *up)
{
	for_each(found, up->diagnoses) {
		printf("%-8s %-16s %s\n", health_names[found->health], found->check, found->detail);
		if (found->fix)
			printf("%25s %s\n", "fix:", found->fix);
	}
}

static struct json *as_json(const struct checkup *up)
{
	struct json *root = json_new(up->arena, JSON_OBJECT);

	json_add_unsigned(root, "version", REPORT_VERSION);
	struct json *checks = json_add(root, "checks", JSON_ARRAY);

	for_each(found, up->diagnoses) {
		struct json *check = json_add(checks, NULL, JSON_OBJECT);

		json_add_string(check, "check", found->check);
		json_add_string(check, "status", health_names[found->health]);
		json_add_string(check, "detail", found->detail);
		json_add_string(check, "fix", found->fix);
	}
	return root;
}

static int doctor(const struct invocation *call, struct error *err)
{
	struct checkup up = { call->arena, call->settings };
	const bool *wants_json = call->values;

	check_host(&up);
	check_installation(&up);
	if (!*wants_json)
		print_table(&up);
	else if (print_json(as_json(&up), JSON_INDENTED, err) < 0)
		return -1;
	for_each(found, up.diagnoses)
		if (found->health == HEALTH_PROBLEM)
			return 1;
	return 0;
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Check this host, and say how to fix each problem",
	WITH_OPTIONS(options, bool),
	.run = doctor,
	.takes_global_flags = true,
	.skips_policy = true,
};
