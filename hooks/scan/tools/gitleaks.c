/* gitleaks finds secrets that are written in the code. These arguments suit 8.16 and later. */

#include "base/embedded.h"
#include "base/file.h"
#include "tools/conditions.h"

#define CONFIG (RULES "/gitleaks.toml")
#define MAX_PROGRAM_BYTES (128 * MIB)
#define ALLOW_COMMENT "gitleaks:allow"
/* It passes over a file that starts like a program or a document, as `MZ = 1` does. */
#define START " "
/* It lists no files, so each copy ends with a line that a rule of ours finds. */
#define END_RULE "maisbx-end-of-file"
#define END_LINE "\n\nmaisbx_end_of_file_7c41e9b2\n"

EMBED(gitleaks_rules, "hooks/scan/rules/gitleaks.toml")

static struct job_file copy_of(const struct job *job, const struct source *source, const char *path)
{
	size_t length = strlen(START) + source->length + strlen(END_LINE);
	char *text = arena_alloc(job->arena, length + 1);

	memcpy(mempcpy(stpcpy(text, START), source->text, source->length), END_LINE, sizeof(END_LINE));
	/* Older versions have no flag to ignore this comment. */
	for (char *at = text;
	     (at = memmem(at, length - (size_t)(at - text), ALLOW_COMMENT, strlen(ALLOW_COMMENT)));)
		*at = '_';
	return (struct job_file){ path, text, length };
}

static int prepare(struct job *job, struct error *err)
{
	job_add_file(job, CONFIG, embedded_gitleaks_rules, strlen(embedded_gitleaks_rules));
	job_add_args(job, (const char *[]){ "detect", "--no-git", "--source", COPIES, "--config", CONFIG,
					    "--no-banner", "--redact", "--exit-code", "0", "--report-format",
					    "json", "--report-path", "/dev/stdout", NULL });
	for (size_t i = 0; i < job->sources.count; i++)
		*list_add(job->arena, &job->files) =
			copy_of(job, job->sources.items[i], job_copy_path(job, i));
	return 0;
}

static int read_report(struct job *job, const struct json *report, struct error *err)
{
	json_for_each(leak, report) {
		struct finding finding = {
			.rule = json_get_string(leak, "RuleID"),
			.file = json_get_string(leak, "File"),
			.line = line_in(leak, "StartLine"),
			.severity = SEVERITY_MEDIUM,
			.message = json_get_string(leak, "Description"),
		};

		if (same(finding.rule, END_RULE))
			job_cover(job, finding.file);
		else if (job_add_finding(job, finding, err) < 0)
			return -1;
	}
	return 0;
}

/* What is between `start` and `end` in a rule's TOML, or NULL. */
static const char *value_in(struct arena *arena, const char *rule, const char *start, const char *end)
{
	const char *from = strstr(rule, start), *to = from ? strstr(from += strlen(start), end) : NULL;

	return to ? arena_copy(arena, from, (size_t)(to - from)) : NULL;
}

/* One of its keywords must be there, and its pattern must match. What is in any other form is left out. */
static void add_condition(struct arena *arena, const char *rule, struct conditions *conditions)
{
	const char *regex = value_in(arena, rule, "\nregex = '''", "'''\n"),
		   *keywords = value_in(arena, rule, "\nkeywords = [", "]\n");
	struct json *holder = json_new(arena, JSON_ARRAY), *all = condition_add_group(holder, "And");
	struct json *any = condition_add_group(all, "Or");
	struct strings words = split(arena, keywords && !strchr(keywords, '\\') ? keywords : "", "\"', \t\n");

	for_each(word, words)
		condition_add_word(any, *word);
	if (regex)
		condition_add_regex(all, regex);
	conditions_add(conditions, SCAN_ANY_LANGUAGE, holder->first);
}

static void add_conditions(struct arena *arena, const char *toml, size_t length,
			   struct conditions *conditions)
{
	const char *end = toml + length, *header = "[[rules]]\n";

	while ((toml = memmem(toml, (size_t)(end - toml), header, strlen(header)))) {
		toml += strlen(header) - 1;
		/* Up to the next table, which may be an allow-list with a `regex` of its own. */
		const char *next = memmem(toml, (size_t)(end - toml), "\n[", 2);
		size_t size = strnlen(toml, (size_t)((next ? next + 1 : end) - toml));
		const char *rule = arena_copy(arena, toml, size);

		if (!strstr(rule, "\"" END_RULE "\""))
			add_condition(arena, rule, conditions);
	}
}

/* It cannot print its own rules, but they are in its program as plain text. */
static int derive(struct job *job, const struct settings *settings, struct conditions *conditions,
		  struct error *err)
{
	scoped_buffer struct buffer program = { 0 };

	if (read_file(AT_FDCWD, job->program, MAX_PROGRAM_BYTES, &program) == 0)
		add_conditions(job->arena, program.data, program.length, conditions);
	if (conditions->rules->length == 0)
		conditions_add(conditions, SCAN_ANY_LANGUAGE, NULL);
	add_conditions(job->arena, embedded_gitleaks_rules, strlen(embedded_gitleaks_rules), conditions);
	return 0;
}

static bool may_report(const struct job *job, const struct source *source, struct conditions *conditions)
{
	/* To Go a vertical tab is no space, and the lower case of these two letters is ASCII. */
	static const char *const read_otherwise[] = { "\v", "\u0130", "\u212a" };
	struct job_file copy = copy_of(job, source, NULL);

	for_each_row(character, read_otherwise)
		if (strstr(copy.text, *character))
			return true;
	return conditions_hold(conditions, source->language, copy.text, copy.length);
}

const struct scanner gitleaks_scanner = {
	.name = "gitleaks",
	.program = "gitleaks",
	.languages = SCAN_ANY_LANGUAGE,
	.finds_only_secrets = true,
	.version_option = "version",
	.prepare = prepare,
	.read = read_report,
	.derive = derive,
	.may_report = may_report,
};
