/* gitleaks finds secrets that are written in the code. These arguments suit 8.16 and later. */

#include "base/embedded.h"
#include "tools/scanner.h"

#define ALLOW_COMMENT "gitleaks:allow"
/* It passes over a file that starts like a program or a document, as `MZ = 1` does. */
#define START " "
/* It lists no files, so each copy ends with a line that a rule of ours finds. */
#define END_RULE "maisbx-end-of-file"
#define END_LINE "\n\nmaisbx_end_of_file_7c41e9b2\n"

EMBED(gitleaks_rules, "hooks/scan/rules/gitleaks.toml")

static void add_copy(struct job *job, size_t index)
{
	const struct source *source = job->sources.items[index];
	size_t length = strlen(START) + source->length + strlen(END_LINE);
	char *text = arena_alloc(job->arena, length + 1);

	memcpy(mempcpy(stpcpy(text, START), source->text, source->length), END_LINE, sizeof(END_LINE));
	/* Older versions have no flag to ignore this comment. */
	for (char *at = text;
	     (at = memmem(at, length - (size_t)(at - text), ALLOW_COMMENT, strlen(ALLOW_COMMENT)));)
		*at = '_';
	job_add_file(job, job_copy_path(job, index), text, length);
}

static int prepare(struct job *job, struct error *err)
{
	job_add_file(job, "/rules/gitleaks.toml", embedded_gitleaks_rules, strlen(embedded_gitleaks_rules));
	job_add_args(job,
		     (const char *[]){ "detect", "--no-git", "--source", COPIES, "--config",
				       "/rules/gitleaks.toml", "--no-banner", "--redact", "--exit-code", "0",
				       "--report-format", "json", "--report-path", "/dev/stdout", NULL });
	for (size_t i = 0; i < job->sources.count; i++)
		add_copy(job, i);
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

const struct scanner gitleaks_scanner = {
	.name = "gitleaks",
	.program = "gitleaks",
	.languages = SCAN_ANY_LANGUAGE,
	.finds_only_secrets = true,
	.version_option = "version",
	.prepare = prepare,
	.read = read_report,
};
