#include "policy/level.h"

static const struct level levels[] = {
	{
		.name = "untrusted",
		.strictness = 3,
		.limits = { .millicpus = 1000,
			    .memory = 512 * MIB,
			    .pids = 100,
			    .file_size = 100 * MIB,
			    .timeout_ms = 30 * SECOND_MS,
			    .lifetime_ms = 10 * MINUTE_MS },
		.replaces_root = true,
		.strict_seccomp = true,
		.no_network = true,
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
		.replaces_root = true,
		.strict_seccomp = true,
		.no_network = true,
		.on_verdict = { [VERDICT_HIGH] = ACTION_DEMOTE,
				[VERDICT_UNSCANNED] = ACTION_DEMOTE | ACTION_WARN,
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
		.on_verdict = { [VERDICT_UNSCANNED] = ACTION_WARN, [VERDICT_BLOCKED] = ACTION_REFUSE },
	},
	{ .name = "oci" },
};

static const struct field limits_fields[] = {
	FIELD(limits, "millicpus", millicpus, AS_U64),
	FIELD(limits, "memory_bytes", memory, AS_U64),
	FIELD(limits, "pids", pids, AS_U64),
	FIELD(limits, "file_bytes", file_size, AS_U64),
	FIELD(limits, "timeout_ms", timeout_ms, AS_U64),
	FIELD(limits, "lifetime_ms", lifetime_ms, AS_U64),
	{ 0 },
};

const struct schema limits_schema = OBJECT_SCHEMA(struct limits, limits_fields, NULL);

int level_find(const char *name, struct level *level, struct error *err)
{
	for_each_row(row, levels) {
		if (same(row->name, name)) {
			*level = *row;
			return 0;
		}
	}
	return fail(err, "\"%s\" is not a trust level: choose untrusted, unknown, trusted or oci", name);
}

const char *level_in_program_name(const char *program)
{
	const char *suffix = after_prefix(base_name(program), "maisbx-");

	for_each_row(row, levels)
		if (same(row->name, suffix))
			return row->name;
	return NULL;
}

int level_follow_annotation(struct level *level, const struct spec *spec, struct error *err)
{
	const char *name = spec_annotation(spec, TRUST_ANNOTATION);
	struct level asked;

	if (!name)
		return 0;
	if (level_find(name, &asked, err) < 0)
		return fail_while(err, "annotations[\"" TRUST_ANNOTATION "\"]");
	if (asked.strictness > level->strictness)
		*level = asked;
	return 0;
}

void level_demote(struct level *level)
{
	struct level strictest = levels[0];

	memcpy(strictest.on_verdict, level->on_verdict, sizeof(strictest.on_verdict));
	*level = strictest;
}

void level_override(struct level *level, const struct limits *chosen)
{
	for (const struct field *field = limits_fields; field->name; field++) {
		uint64_t value = *(const uint64_t *)((const char *)chosen + field->offset);

		if (value)
			*(uint64_t *)((char *)&level->limits + field->offset) = value;
	}
}

struct json *level_to_json(struct arena *arena, const struct level *level)
{
	struct json *node = json_new(arena, JSON_OBJECT);

	json_add_string(node, "name", level->name);
	json_attach(node, "limits", schema_encode(arena, &limits_schema, &level->limits));
	json_add_bool(node, "replaces_root", level->replaces_root);
	json_add_bool(node, "strict_seccomp", level->strict_seccomp);
	json_add_bool(node, "no_network", level->no_network);
	struct json *actions = json_add(node, "on_verdict", JSON_OBJECT);

	for (const struct word *verdict = verdict_words; verdict->name; verdict++)
		json_add_unsigned(actions, verdict->name, level->on_verdict[verdict->value]);
	return node;
}
