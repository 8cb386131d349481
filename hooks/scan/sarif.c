/* A scanner that the policy adds, which prints SARIF. */

#include "policy/scan_sarif.h"
#include "scanner.h"

static struct json *first_of(const struct json *object, const char *key)
{
	return json_get(object, key) ? json_get(object, key)->first : NULL;
}

static const char *text_of(const struct json *node)
{
	return json_get_string(json_get(node, "message"), "text");
}

static const struct json *place_of(const struct json *node)
{
	return json_get(first_of(node, "locations"), "physicalLocation");
}

static const char *file_of(const struct json *node)
{
	return json_get_string(json_get(place_of(node), "artifactLocation"), "uri");
}

static int prepare(struct job *job, struct error *err)
{
	const struct sarif_scanner *scanner = job->scanner.from_policy;

	job_add_args(job, scanner->command.items + 1);
	for_each(path, scanner->read)
		*list_add(job->arena, &job->shares) = *path;
	job_add_copies(job, true);
	return 0;
}

/* The result's own level, else its rule's, else the standard's default. */
static uint32_t severity_of(const struct json *run, const struct json *result, const char *id)
{
	const struct word *level = word_find(sarif_level_words, json_get_string(result, "level"));

	json_for_each(rule, json_get(json_get(json_get(run, "tool"), "driver"), "rules"))
		if (!level && same(json_get_string(rule, "id"), id))
			level = word_find(sarif_level_words,
					  json_get_string(json_get(rule, "defaultConfiguration"), "level"));
	return level ? (uint32_t)level->value : SEVERITY_MEDIUM;
}

static void read_invocation(struct job *job, const struct json *invocation)
{
	static const char *const lists[] = { "toolExecutionNotifications", "toolConfigurationNotifications" };
	const struct json *success = json_get(invocation, "executionSuccessful");
	size_t gaps = job->results.gaps.count;

	/* An error in one file is how such a tool reports its syntax. */
	for_each_row(list, lists)
		json_for_each(note, json_get(invocation, *list))
			if (same(json_get_string(note, "level"), "error"))
				(job_find(job, file_of(note)) < 0 ? job_add_failure : job_add_gap)(
					job, file_of(note), text_of(note) ? text_of(note) : "it gave up");
	if (success && !same(success->text, "true") && job->results.gaps.count == gaps)
		job_add_failure(job, NULL, "it says that it failed");
}

static int read_run(struct job *job, const struct json *run, struct error *err)
{
	const struct json *results = json_get(run, "results");

	/* That is how SARIF says that the tool did not start. */
	if (!results || results->kind != JSON_ARRAY)
		return fail(err, "its report has no results");
	json_for_each(invocation, json_get(run, "invocations"))
		read_invocation(job, invocation);
	/* Suppressed results count too, since the code itself can suppress them. */
	json_for_each(result, results) {
		const char *id = json_get_string(result, "ruleId");
		struct finding finding = {
			.rule = id ? id : json_get_string(json_get(result, "rule"), "id"),
			.file = file_of(result),
			.line = line_in(json_get(place_of(result), "region"), "startLine"),
			.message = text_of(result),
		};

		finding.severity = severity_of(run, result, finding.rule);
		if (!same(json_get_string(result, "kind"), "pass") && job_add_finding(job, finding, err) < 0)
			return -1;
	}
	return 0;
}

static int read_report(struct job *job, const struct json *report, struct error *err)
{
	if (!first_of(report, "runs"))
		return fail(err, "its report is not SARIF, or has no run");
	json_for_each(run, json_get(report, "runs"))
		if (read_run(job, run, err) < 0)
			return -1;
	/* SARIF has no list of the files that were read on which we could rely. */
	memset(job->covered, true, job->sources.count);
	return 0;
}

struct scanner sarif_scanner(const struct sarif_scanner *from_policy)
{
	return (struct scanner){
		.name = from_policy->name,
		.program = from_policy->command.items[0],
		.languages = from_policy->languages ? from_policy->languages : SCAN_ANY_LANGUAGE,
		.last_exit_code = 1,
		.prepare = prepare,
		.read = read_report,
		.from_policy = from_policy,
	};
}
