/* Bandit finds vulnerable Python. */

#include "tools/scanner.h"

/* Their text quotes the password. */
static const char *const password_rules[] = { "B105", "B106", "B107", NULL };

static int prepare(struct job *job, struct error *err)
{
	job_add_args(job, (const char *[]){ "--quiet", "--format", "json", "--ignore-nosec", "--ini",
					    "/dev/null", "--exclude", "", "--number", "0", NULL });
	job_add_copies(job);
	return 0;
}

static int read_report(struct job *job, const struct json *report, struct error *err)
{
	if (!json_get(report, "results"))
		return fail(err, "its report has no results");
	json_for_each(file, json_get(report, "metrics"))
		job_cover(job, file->key);
	json_for_each(error, json_get(report, "errors")) {
		const char *reason = json_get_string(error, "reason"),
			   *file = json_get_string(error, "filename");

		if (reason && after_prefix(reason, BANDIT_SYNTAX_ERROR))
			job_add_gap(job, file, reason);
		else
			job_add_failure(job, file, reason ? reason : "it gave up");
	}
	json_for_each(result, json_get(report, "results")) {
		const char *rule = json_get_string(result, "test_id"),
			   *severity = json_get_string(result, "issue_severity");
		struct finding finding = {
			.rule = rule,
			.file = json_get_string(result, "filename"),
			.line = line_in(result, "line_number"),
			.severity = same(severity, "HIGH")     ? SEVERITY_HIGH
				    : same(severity, "MEDIUM") ? SEVERITY_MEDIUM
							       : SEVERITY_LOW,
			.message = strings_contain(password_rules, rule)
					   ? "Possible hardcoded password"
					   : json_get_string(result, "issue_text"),
		};

		if (job_add_finding(job, finding, err) < 0)
			return -1;
	}
	return 0;
}

const struct scanner bandit_scanner = {
	.name = "bandit",
	.program = "bandit",
	.languages = SCAN_PYTHON,
	.version_option = "--version",
	/* A check that crashes is logged, and the report says nothing of it. */
	.sign_of_failure = "Bandit internal error",
	.last_exit_code = 1,
	.prepare = prepare,
	.read = read_report,
	.is_python = true,
};
