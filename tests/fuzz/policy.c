#include <assert.h>

#include "base/redact.h"
#include "policy/commands.h"
#include "policy/policy.h"
#include "policy/secrets.h"
#include "targets.h"

static void policy_file(struct arena *arena, const char *text, size_t length)
{
	struct policy policy = { 0 };
	struct error err;

	if (policy_parse(arena, text, length, &policy, &err) < 0) {
		assert(strstr(err.text, "line "));
		return;
	}
	for_each(level, policy.levels) {
		assert(is_sandbox(level) && level->limits.memory && level->limits.timeout_ms);
		assert(level->allow.count == 0 || level->no_network);
		commands_check(arena, split(arena, "sh|-c|git config a", "|"), level, &err);
	}
}

/* The first line holds variables, and the whole is the stream. */
static void redaction(struct arena *arena, const char *text, size_t length)
{
	struct strings env = split(arena, arena_copy(arena, text, strcspn(text, "\n")), " ");
	struct strings secrets =
		secrets_withhold(arena, &(struct process){ .env = env }, builtin_levels, "salt").values;
	scoped_redactor struct redactor whole = { .secrets = secrets };
	scoped_redactor struct redactor bytewise = { .secrets = secrets };
	scoped_buffer struct buffer first = { 0 };
	scoped_buffer struct buffer second = { 0 };

	redactor_feed(&whole, text, length, &first);
	redactor_finish(&whole, &first);
	for (size_t i = 0; i < length; i++)
		redactor_feed(&bytewise, text + i, 1, &second);
	redactor_finish(&bytewise, &second);
	assert(first.length == second.length &&
	       (length == 0 || memcmp(first.data, second.data, first.length) == 0));
}

// clang-format off
FUZZ_TARGETS(
	{ "policy", policy_file,
	  "version: 1\ndefault_level: a\nlevels:\n  a:\n    extends: b # c\n    memory: 1g\n    allow: ['*.a.test:8']\n"
	  "  b: {extends: unknown, capabilities: [CAP_KILL], deny_arguments: [git c*], verdicts: {high: run}}\n" },
	{ "redaction", redaction, "A_KEY=abcabc U=x://a:bcabcd@e\nabcabcabcd sk-0123456789abcdefghijk .eyJ0" }
);
// clang-format on
