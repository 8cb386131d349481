#include <assert.h>

#include "base/redact.h"
#include "network/connection.h"
#include "policy/commands.h"
#include "policy/idle.h"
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
		assert(is_sandbox(level) && level->limits.memory);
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

static void first_command(struct arena *arena, const char *text, size_t length)
{
	struct strings args = split(arena, arena_copy(arena, text, length), "|");

	assert(idleness_of(arena, args) <= IDLE_AT_PROMPT);
}

static void passed_request(struct arena *arena, const char *text, size_t length)
{
	struct pair same_length = { "secret", "SECRET" };
	scoped_buffer struct buffer out = { 0 };

	connection_swap_secrets(text, length, (struct pairs){ &same_length, 1, 1 }, &out);
	assert(out.length == length && (length == 0 || strncasecmp(out.data, text, length) == 0));
}

// clang-format off
FUZZ_TARGETS(
	{ "policy", policy_file,
	  "version: 1\ndefault_level: a\nlevels:\n  a:\n    extends: b # c\n    memory: 1g\n    allow: ['*.a.test:8']\n"
	  "  b: {extends: unknown, capabilities: [CAP_KILL], deny_arguments: [git c*], verdicts: {high: run}}\n" },
	{ "redaction", redaction, "A_KEY=abcabc U=x://a:bcabcd@e\nabcabcabcd sk-0123456789abcdefghijk .eyJ0" },
	{ "first-command", first_command, "/sbin/docker-init|--|sh|-c|exec tail -f /dev/null" },
	{ "passed-request", passed_request, "GET /?token=secret HTTP/1.1\r\nKey: secret\r\n\r\nsecret" }
);
// clang-format on
