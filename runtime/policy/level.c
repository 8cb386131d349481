#include "policy/level.h"

#include <linux/capability.h>

const struct word inbound_words[] = {
	{ "none", INBOUND_NONE }, { "host", INBOUND_HOST }, { "any", INBOUND_ANY }, { 0 }
};

// clang-format off
#define STRINGS(...) { (const char *[]){ __VA_ARGS__, NULL }, sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *) }
// clang-format on
#define USUAL_SCRATCH "/tmp", "/var/tmp", "/run", SCRATCH_HOME, SCRATCH_WORKDIR
#define SANDBOX_LEVEL \
	.read_only_root = true, .no_new_privileges = true, .redacts = true, .has_sessions = true, \
	.scans_starts = true

/* What a service needs to make its files and hand its work to another user. None acts beyond the container.
 */
#define SERVICE_CAPABILITIES \
	(CAPABILITY(CAP_CHOWN) | CAPABILITY(CAP_DAC_OVERRIDE) | CAPABILITY(CAP_FOWNER) | \
	 CAPABILITY(CAP_KILL) | CAPABILITY(CAP_SETGID) | CAPABILITY(CAP_SETUID) | \
	 CAPABILITY(CAP_NET_BIND_SERVICE))

const struct level builtin_levels[] = {
	{
		.name = STRICTEST_LEVEL,
		.strictness = 3,
		.limits = { .millicpus = 1000,
			    .memory = 512 * MIB,
			    .pids = 100,
			    .file_size = 100 * MIB,
			    .timeout_ms = 30 * SECOND_MS,
			    .lifetime_ms = 10 * MINUTE_MS },
		SANDBOX_LEVEL,
		.replaces_root = true,
		.strict_seccomp = true,
		.no_network = true,
		.scratch = STRINGS(USUAL_SCRATCH),
		.on_verdict = { [VERDICT_UNSCANNED] = ACTION_REFUSE, [VERDICT_BLOCKED] = ACTION_REFUSE },
	},
	{
		.name = "unknown",
		.strictness = 2,
		.limits = { .millicpus = 2000,
			    .memory = GIB,
			    .pids = 256,
			    .file_size = 256 * MIB,
			    .timeout_ms = 120 * SECOND_MS,
			    .lifetime_ms = HOUR_MS },
		SANDBOX_LEVEL,
		.replaces_root = true,
		.strict_seccomp = true,
		.no_network = true,
		.inbound = INBOUND_HOST,
		.scratch = STRINGS(USUAL_SCRATCH),
		.on_verdict = { [VERDICT_HIGH] = ACTION_RESTRICT,
				[VERDICT_UNSCANNED] = ACTION_RESTRICT | ACTION_WARN,
				[VERDICT_BLOCKED] = ACTION_REFUSE },
	},
	{
		.name = "trusted",
		.strictness = 1,
		.limits = { .millicpus = 4000,
			    .memory = 4 * GIB,
			    .pids = 1024,
			    .file_size = GIB,
			    .timeout_ms = 300 * SECOND_MS,
			    .lifetime_ms = 24 * HOUR_MS },
		SANDBOX_LEVEL,
		.capabilities = SERVICE_CAPABILITIES,
		.inbound = INBOUND_HOST,
		.scratch = STRINGS(USUAL_SCRATCH, "/var", "/usr/local"),
		/* It guards the container's own server, and here no porter is in the way to swap it. */
		.keep_env = STRINGS("KG_AUTH_TOKEN"),
		.on_verdict = { [VERDICT_UNSCANNED] = ACTION_WARN, [VERDICT_BLOCKED] = ACTION_REFUSE },
	},
	{ .name = "oci" },
	{ 0 },
};

const struct level *builtin_level(const char *name)
{
	for (const struct level *level = builtin_levels; level->name; level++)
		if (same(level->name, name))
			return level;
	return NULL;
}

/* Levels share their lists, so none is changed in place. */
static struct strings joined(struct arena *arena, struct strings a, struct strings b)
{
	struct strings all = strings_from(arena, strings_or_none(a));

	for_each(text, b)
		add_once(arena, &all, *text);
	return all;
}

static struct strings in_common(struct arena *arena, struct strings a, struct strings b)
{
	struct strings both = { 0 };

	for_each(text, a)
		if (strings_contain(b.items, *text))
			*list_add(arena, &both) = *text;
	return both;
}

int level_override(struct arena *arena, struct level *level, const struct overrides *flags, struct error *err)
{
	if (!is_sandbox(level) && flags->allow.count + flags->commands.count > 0)
		return fail(err, "%s needs a sandbox level, and the trust level is %s",
			    flags->allow.count > 0 ? "--allow" : "--allow-command", level->name);
	if (same(level->name, STRICTEST_LEVEL) && flags->allow.count > 0)
		return fail(err, "--allow: trust level %s has no network", level->name);
	limits_override(&level->limits, &flags->limits);
	/* Landlock needs it. */
	level->no_new_privileges |= flags->commands.count > 0;
	level->allow = joined(arena, level->allow, flags->allow);
	level->no_network |= level->allow.count > 0;
	level->keep_env = joined(arena, level->keep_env, flags->keep_env);
	level->commands.applies |= flags->commands.count > 0;
	level->commands.names = joined(arena, level->commands.names, flags->commands);
	return 0;
}

static void narrow_values(struct arena *arena, struct level *level, const struct level *other)
{
	limits_narrow(&level->limits, &other->limits);
	level->read_only_root |= other->read_only_root;
	level->no_new_privileges |= other->no_new_privileges;
	level->replaces_root |= other->replaces_root;
	level->redacts |= other->redacts;
	level->scans_starts |= other->scans_starts;
	level->has_sessions &= other->has_sessions;
	level->scratch = in_common(arena, level->scratch, other->scratch);
	if (level_inbound(other) <= level_inbound(level))
		level->inbound = level_inbound(other);
	level->strict_seccomp |= other->strict_seccomp;
	level->capabilities &= other->capabilities;
	/* The other's hosts are never taken: the gate reaches places that a config's own network may not. */
	if (other->no_network)
		level->allow = in_common(arena, level->allow, other->allow);
	level->no_network |= other->no_network;
	level->keep_env = in_common(arena, level->keep_env, other->keep_env);
	level->deny_arguments = joined(arena, level->deny_arguments, other->deny_arguments);
	level->grades = grades_narrow(arena, level->grades, other->grades);
	if (!level->commands.applies)
		level->commands = other->commands;
	else if (other->commands.applies)
		level->commands.names = in_common(arena, level->commands.names, other->commands.names);
	for (int verdict = 0; verdict < VERDICTS; verdict++) {
		level->on_verdict[verdict] |= other->on_verdict[verdict];
		if (same(other->name, STRICTEST_LEVEL))
			level->on_verdict[verdict] &= ~(uint32_t)(ACTION_DEMOTE | ACTION_RESTRICT);
	}
}

static bool have_same_values(struct arena *arena, const struct level *a, const struct level *b)
{
	scoped_buffer struct buffer a_text = { 0 };
	scoped_buffer struct buffer b_text = { 0 };

	json_print(level_to_json(arena, a), JSON_ONE_LINE, &a_text);
	json_print(level_to_json(arena, b), JSON_ONE_LINE, &b_text);
	return same(a_text.data, b_text.data);
}

void level_narrow(struct arena *arena, struct level *level, const struct level *other)
{
	struct level before = *level;

	if (!is_sandbox(other) || same(level->name, other->name))
		return;
	if (is_sandbox(level)) {
		narrow_values(arena, level, other);
	} else {
		*level = *other;
		level->allow = (struct strings){ 0 };
	}
	if (other->strictness <= before.strictness && have_same_values(arena, level, &before))
		return;
	level->name = other->name;
	level->narrowed_from = before.narrowed_from ? before.narrowed_from : before.name;
	level->strictness = other->strictness > before.strictness ? other->strictness : before.strictness;
}

struct json *level_to_json(struct arena *arena, const struct level *level)
{
	struct json *node = json_new(arena, JSON_OBJECT);

	json_add_string(node, "name", level->name);
	json_attach(node, "limits", schema_encode(arena, &limits_schema, &level->limits));
	json_add_bool(node, "read_only_root", level->read_only_root);
	json_add_bool(node, "no_new_privileges", level->no_new_privileges);
	json_add_bool(node, "replaces_root", level->replaces_root);
	json_add_bool(node, "redacts", level->redacts);
	json_add_bool(node, "strict_seccomp", level->strict_seccomp);
	json_add_bool(node, "no_network", level->no_network);
	json_add_string(node, "inbound", word_name(inbound_words, level_inbound(level)));
	json_add_bool(node, "sessions", level->has_sessions);
	json_add_bool(node, "scan_starts", level->scans_starts);
	json_add_strings(node, "scratch", level->scratch.items);
	json_add_unsigned(node, "capabilities", level->capabilities);
	json_add_strings(node, "allow", level->allow.items);
	json_add_strings(node, "keep_env", level->keep_env.items);
	json_add_strings(node, "deny_arguments", level->deny_arguments.items);
	if (level->commands.applies)
		json_add_strings(node, "allow_commands", level->commands.names.items);
	if (level->grades.count > 0)
		json_attach(node, "grades", grades_to_json(arena, level->grades));
	struct json *actions = json_add(node, "on_verdict", JSON_OBJECT);

	for (const struct word *verdict = verdict_words; verdict->name; verdict++)
		json_add_unsigned(actions, verdict->name, level->on_verdict[verdict->value]);
	return node;
}

bool level_keeps_privileges(const struct level *level, const struct level *narrowed)
{
	return level->replaces_root == narrowed->replaces_root &&
	       level->capabilities == narrowed->capabilities &&
	       level->no_new_privileges == narrowed->no_new_privileges &&
	       level->strict_seccomp == narrowed->strict_seccomp &&
	       level->read_only_root == narrowed->read_only_root &&
	       level->scratch.count == narrowed->scratch.count &&
	       level->commands.applies == narrowed->commands.applies &&
	       level->commands.names.count == narrowed->commands.names.count;
}
