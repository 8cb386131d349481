/* A level's keys in the policy file. docs/policy.md lists them. */
#include "base/path.h"
#include "policy/allow.h"
#include "policy/level.h"

#define MAX_SCRATCH_PLACES 64

static const struct word seccomp_words[] = { { "strict", true }, { "default", false }, { 0 } };
static const struct word network_words[] = { { "none", true }, { "configured", false }, { 0 } };
static const struct word action_words[] = {
	{ "run", ACTION_RUN },		 { "warn", ACTION_WARN },
	{ "restrict", ACTION_RESTRICT }, { "warn_and_restrict", ACTION_WARN | ACTION_RESTRICT },
	{ "demote", ACTION_DEMOTE },	 { "warn_and_demote", ACTION_WARN | ACTION_DEMOTE },
	{ "refuse", ACTION_REFUSE },	 { 0 },
};

struct actions {
	uint32_t on[VERDICTS];
};

static const struct field action_fields[] = {
	FIELD(actions, "none", on[VERDICT_NONE], AS_WORD(uint32_t, action_words)),
	FIELD(actions, "low", on[VERDICT_LOW], AS_WORD(uint32_t, action_words)),
	FIELD(actions, "high", on[VERDICT_HIGH], AS_WORD(uint32_t, action_words)),
	FIELD(actions, "unscanned", on[VERDICT_UNSCANNED], AS_WORD(uint32_t, action_words)),
	FIELD(actions, "blocked", on[VERDICT_BLOCKED], AS_WORD(uint32_t, action_words)),
	{ 0 },
};

static int decode_capabilities(const struct json *node, void *value, struct error *err)
{
	struct ids numbers = { 0 };
	uint64_t *set = value;

	if (schema_decode(AS_LIST(AS_WORD(uint32_t, capability_words)), node, &numbers, err) < 0)
		return -1;
	*set = 0;
	for_each(number, numbers)
		*set |= CAPABILITY(*number);
	return 0;
}

static int check_variable(const struct json *node, void *value, struct error *err)
{
	if (is_empty(node->text) || strpbrk(node->text, "= \t,"))
		return json_fail(node, err, "give one variable's name, or a pattern such as HF_*");
	return 0;
}

static int check_rule(const struct json *node, void *value, struct error *err)
{
	if (split(node->arena, node->text, " \t").count == 0)
		return json_fail(node, err, "give a command and its words, such as \"git config alias.*\"");
	return 0;
}

static int check_command(const struct json *node, void *value, struct error *err)
{
	return command_name_check(node->text, err) < 0 ? failed(json_blame(node, err)) : 0;
}

static int check_scratch(const struct json *node, void *value, struct error *err)
{
	const char **place = value;

	if (same(*place, SCRATCH_HOME) || same(*place, SCRATCH_WORKDIR))
		return 0;
	if (node->text[0] == '/' && !same(*place = path_normalise(node->arena, *place), "/"))
		return 0;
	return json_fail(node, err, "give " SCRATCH_HOME ", " SCRATCH_WORKDIR " or a directory below /");
}

static int decode_deadline(const struct json *node, void *value, struct error *err)
{
	*(uint64_t *)value = 0;
	return same(node->text, "none") ? 0 : schema_decode(AS_DURATION, node, value, err);
}

static int check_host(const struct json *node, void *value, struct error *err)
{
	return allow_check(node->text, err) < 0 ? failed(json_blame(node, err)) : 0;
}

static int decode_commands(const struct json *node, void *value, struct error *err)
{
	struct command_list *list = value;

	*list = (struct command_list){ .applies = !same(node->text, "any") };
	return list->applies
		       ? schema_decode(AS_LIST(AS_CHECKED_STRING(check_command)), node, &list->names, err)
		       : 0;
}

int command_name_check(const char *name, struct error *err)
{
	if (is_empty(name) || strpbrk(name, " \t,") || !is_name_or_absolute(name))
		return fail(err, "give one command's name, or its absolute path");
	return 0;
}

static int finish_level(const struct json *node, void *value, struct error *err)
{
	struct level *level = value;

	/* Taken as absent, a list whose items were commented out would restrict nothing. */
	json_for_each(member, node)
		if (member->kind == JSON_NULL)
			return json_fail(member, err, "has no value");
	/* `network` replaces an inherited allow-list. */
	if (json_get(node, "network") && !json_get(node, "allow"))
		level->allow = (struct strings){ 0 };
	if (level->allow.count > 0 && same(level->name, STRICTEST_LEVEL))
		return json_fail(schema_member(node, "allow"), err,
				 "code that the scan distrusts runs at this level, so it has no network");
	if (level->allow.count > 0 && same(json_get_string(node, "network"), "configured"))
		return json_fail(schema_member(node, "network"), err,
				 "cannot be `configured` in a level that has an allow-list");
	level->no_network |= level->allow.count > 0;
	if (same(json_get_string(node, "network"), "none") && !json_get(node, "inbound"))
		level->inbound = INBOUND_NONE;
	if (json_get(node, "inbound") && level->inbound != level_inbound(level))
		return json_fail(
			json_get(node, "inbound"), err,
			"a configured network lets in what the engine does: add `network: none` or `allow`");
	if (level->commands.applies && !level->no_new_privileges)
		return json_fail(node, err, "allow_commands needs no_new_privileges");
	return 0;
}

static const struct field fields[] = {
	{ "extends", .schema = AS_HANDLED_ELSEWHERE },
	FIELD(level, "cpus", limits.millicpus, AS_QUANTITY(cpus_quantity)),
	FIELD(level, "memory", limits.memory, AS_QUANTITY(memory_quantity)),
	FIELD(level, "pids", limits.pids, AS_QUANTITY(pids_quantity)),
	FIELD(level, "timeout", limits.timeout_ms, AS_CUSTOM(uint64_t, decode_deadline)),
	FIELD(level, "lifetime", limits.lifetime_ms, AS_CUSTOM(uint64_t, decode_deadline)),
	FIELD(level, "sessions", has_sessions, AS_BOOL),
	FIELD(level, "file_size", limits.file_size, AS_SIZE),
	FIELD(level, "max_output", limits.output, AS_SIZE),
	FIELD(level, "read_only_root", read_only_root, AS_BOOL),
	FIELD(level, "scratch", scratch, AS_LIST_UP_TO(MAX_SCRATCH_PLACES, AS_CHECKED_STRING(check_scratch))),
	FIELD(level, "capabilities", capabilities, AS_CUSTOM(uint64_t, decode_capabilities)),
	FIELD(level, "no_new_privileges", no_new_privileges, AS_BOOL),
	FIELD(level, "replace_root", replaces_root, AS_BOOL),
	FIELD(level, "seccomp", strict_seccomp, AS_WORD(uint32_t, seccomp_words)),
	FIELD(level, "network", no_network, AS_WORD(uint32_t, network_words)),
	FIELD(level, "inbound", inbound, AS_WORD(uint32_t, inbound_words)),
	FIELD(level, "allow", allow, AS_LIST(AS_CHECKED_STRING(check_host))),
	FIELD(level, "allow_commands", commands, AS_CUSTOM(struct command_list, decode_commands)),
	FIELD(level, "deny_arguments", deny_arguments, AS_LIST(AS_CHECKED_STRING(check_rule))),
	FIELD(level, "keep_env", keep_env, AS_LIST(AS_CHECKED_STRING(check_variable))),
	FIELD(level, "redact", redacts, AS_BOOL),
	FIELD(level, "scan_starts", scans_starts, AS_BOOL),
	FIELD(level, "grades", grades, &grades_schema),
	FIELD(level, "verdicts", on_verdict, AS_OBJECT(struct actions, action_fields, NULL)),
	{ 0 },
};

const struct schema level_schema = OBJECT_SCHEMA(struct level, fields, finish_level);
