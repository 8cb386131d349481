#include "policy/scan.h"

#include "base/path.h"
#include "policy/level.h"
#include "spec/checks.h"

static const struct word builtin_scanner_words[] = {
	{ "bandit", 1 }, { "semgrep", 2 }, { "gitleaks", 4 }, { 0 }
};

static const struct word failure_words[] = { { "refuse", false }, { "unscanned", true }, { 0 } };

static int check_sarif(const struct json *node, void *value, struct error *err)
{
	const struct sarif_scanner *scanner = value;

	if (is_empty(scanner->name) || !consists_of(scanner->name, LETTERS DIGITS "_-"))
		return member_fail(node, "name", err, "a scanner's name has only letters, digits, _ and -");
	if (word_find(builtin_scanner_words, scanner->name))
		return member_fail(node, "name", err, "is the name of a built-in scanner");
	if (scanner->command.count == 0 || is_empty(scanner->command.items[0]) ||
	    !is_name_or_absolute(scanner->command.items[0]))
		return member_fail(node, "command", err, "start it with a program's name or absolute path");
	return 0;
}

static const struct field sarif_fields[] = {
	REQUIRED(sarif_scanner, "name", name, AS_STRING),
	REQUIRED(sarif_scanner, "command", command, AS_STRINGS),
	FIELD(sarif_scanner, "languages", languages, AS_WORD_SET(uint32_t, scan_language_words)),
	FIELD(sarif_scanner, "read", read, AS_LIST(AS_ABSOLUTE_PATH)),
	FIELD(sarif_scanner, "exit_codes", exit_codes, AS_LIST(AS_RANGE(uint32_t, 0, 125))),
	{ 0 },
};

static int check_policy(const struct json *node, void *value, struct error *err)
{
	const struct scan_policy *policy = value;

	if (policy->rules.count > 0 && !scan_wants(policy, "semgrep"))
		return member_fail(node, "rules", err, "need semgrep among the scanners");
	return 0;
}

static const struct field fields[] = {
	FIELD(scan_policy, "scanners", scanners, AS_OPTIONAL(AS_WORD_SET(uint32_t, builtin_scanner_words))),
	FIELD(scan_policy, "directory", directory, AS_ABSOLUTE_PATH),
	FIELD(scan_policy, "timeout", timeout_ms, AS_DURATION),
	FIELD(scan_policy, "memory", memory, AS_QUANTITY(memory_quantity)),
	FIELD(scan_policy, "parallel", parallel, AS_RANGE(uint32_t, 1, 1024)),
	FIELD(scan_policy, "shortcuts", takes_shortcuts, AS_OPTIONAL(AS_BOOL)),
	FIELD(scan_policy, "idle", idle_ms, AS_DURATION),
	FIELD(scan_policy, "on_failure", tolerates_failure, AS_WORD(uint32_t, failure_words)),
	FIELD(scan_policy, "dependencies", checks_dependencies, AS_BOOL),
	FIELD(scan_policy, "database", database, AS_ABSOLUTE_PATH),
	FIELD(scan_policy, "rules", rules, AS_LIST(AS_ABSOLUTE_PATH)),
	FIELD(scan_policy, "grades", grades, &grades_schema),
	FIELD(scan_policy, "approved", approved, AS_LIST(&approval_schema)),
	FIELD(scan_policy, "sarif", sarif,
	      AS_LIST(AS_OBJECT(struct sarif_scanner, sarif_fields, check_sarif))),
	{ 0 },
};

const struct schema scan_policy_schema = OBJECT_SCHEMA(struct scan_policy, fields, check_policy);

bool scan_wants(const struct scan_policy *policy, const char *builtin_scanner)
{
	return !policy->scanners ||
	       (*policy->scanners & word_find(builtin_scanner_words, builtin_scanner)->value);
}

uint64_t scan_timeout_ms(const struct scan_policy *policy)
{
	return policy->timeout_ms ? policy->timeout_ms : MINUTE_MS;
}

uint64_t scan_idle_ms(const struct scan_policy *policy)
{
	return policy->idle_ms ? policy->idle_ms : 5 * MINUTE_MS;
}

bool scan_takes_shortcuts(const struct scan_policy *policy)
{
	return !policy->takes_shortcuts || *policy->takes_shortcuts;
}

uint64_t scan_memory(const struct scan_policy *policy)
{
	return policy->memory ? policy->memory : 2 * GIB;
}

void scan_note_failure(struct arena *arena, const struct scan_policy *policy, struct scan_report *report,
		       const char *reason, const char *advice)
{
	if (!report->failure && !policy->tolerates_failure)
		report->failure = arena_format(arena, "%s; %s", reason, advice);
}

const char *scan_refusal(struct arena *arena, const struct level *level, const struct scan_report *report)
{
	bool is_refused = level->on_verdict[report->verdict] & ACTION_REFUSE;

	/* A finding says more than a failure, as trying again would not help. */
	if (is_refused && (report->verdict == VERDICT_BLOCKED || !report->failure)) {
		const char *reason = verdict_reason(arena, report);

		return arena_format(arena, "%.*s%s", (int)strlen(reason) - ends_with(reason, "."), reason,
				    approval_advice(arena, report));
	}
	return is_sandbox(level) ? report->failure : NULL;
}
