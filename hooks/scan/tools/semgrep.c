/*
 * Semgrep, with our rules for hostile code and the user's own. We call its engine, semgrep-core. The
 * `semgrep` command takes ten times as long, and what it adds is what we must not have: ignore files and
 * suppression.
 */

#include "base/embedded.h"
#include "base/file.h"
#include "base/path.h"
#include "base/yaml.h"
#include "tools/conditions.h"
#include "tools/confine.h"
#include "tools/newer_python.h"
#include "tools/terms.h"

#define TARGETS (RULES "/targets.json")
#define ANCHOR RULES "/anchor.pem"
/* The languages whose syntax can be checked without it. */
#define SKIPPABLE (SCAN_PYTHON | SCAN_SHELL)
#define MAX_RULE_BYTES (8 * MIB)
/* Such a rule finds what would make Semgrep read a file differently from its interpreter. */
#define GAP_RULE_PREFIX "maisbx.unreadable."

EMBED(anchor, "hooks/scan/tools/semgrep-anchor.pem")
EMBED(plain_shell, "hooks/scan/tools/plain-shell.pcre")
EMBED(text_rules, "hooks/scan/rules/text.yaml")
EMBED(python_rules, "hooks/scan/rules/python.yaml")
EMBED(shell_rules, "hooks/scan/rules/shell.yaml")
EMBED(javascript_rules, "hooks/scan/rules/javascript.yaml")
EMBED(stand_in_rules, "hooks/scan/rules/bandit-stand-in.yaml")

/* Reading rules is much of a run's time, so a job gets only those for its languages. */
static const struct analyzer {
	uint32_t languages;
	const char *name, *rules;
} analyzers[] = {
	{ SCAN_ANY_LANGUAGE, "regex", embedded_text_rules },
	{ SCAN_PYTHON, "python", embedded_python_rules },
	{ SCAN_SHELL, "bash", embedded_shell_rules },
	{ SCAN_JAVASCRIPT, "javascript", embedded_javascript_rules },
	/* For rules of the user's. */
	{ SCAN_ANY_LANGUAGE, "generic" },
};

static const struct word severities[] = {
	{ "CRITICAL", SEVERITY_HIGH },	{ "ERROR", SEVERITY_HIGH },    { "HIGH", SEVERITY_HIGH },
	{ "WARNING", SEVERITY_MEDIUM }, { "MEDIUM", SEVERITY_MEDIUM }, { 0 },
};

/* The errors that its parsers give. Any other means that it gave up. */
static const char *const syntax_errors[] = { "PartialParsing",	   "Syntax error",	"Lexical error",
					     "Other syntax error", "AST builder error", NULL };

static void add_rules(struct job *job, const char *name, const char *text, size_t length)
{
	const char *path = arena_format(job->arena, RULES "/%zu/%s", job->files.count, name);

	job_add_file(job, path, text, length);
	job_add_args(job, (const char *[]){ "-rules", path, NULL });
}

static int add_user_file(struct job *job, const char *path, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };

	if (read_file(AT_FDCWD, path, MAX_RULE_BYTES, &text) < 0)
		return fail_errno(err, "read the rules in %s", path);
	add_rules(job, base_name(path), arena_copy(job->arena, text.data, text.length), text.length);
	return 0;
}

static int add_user_rules(struct job *job, const char *path, struct error *err)
{
	scoped_fd int fd = open_directory(AT_FDCWD, path);
	struct strings names = { 0 };

	if (fd < 0)
		return add_user_file(job, path, err);
	if (list_directory(job->arena, fd, DT_UNKNOWN, &names) < 0)
		return fail_errno(err, "list the rules in %s", path);
	for_each(name, names) {
		const char *child = path_join(job->arena, path, *name);
		const char *lower = lower_case(job->arena, *name);
		scoped_fd int child_fd = open_directory(fd, *name);

		if (**name != '.' &&
		    (child_fd >= 0 || ends_with(lower, ".yaml") || ends_with(lower, ".yml")) &&
		    add_user_rules(job, child, err) < 0)
			return -1;
	}
	return 0;
}

static void add_target(struct json *targets, const char *path, const char *analyzer)
{
	struct json *variant = json_add(targets, NULL, JSON_ARRAY);

	json_add_string(variant, NULL, "CodeTarget");
	struct json *target = json_add(variant, NULL, JSON_OBJECT),
		    *paths = json_add(target, "path", JSON_OBJECT);

	json_add_string(paths, "fpath", path);
	json_add_string(paths, "ppath", path);
	json_add_string(target, "analyzer", analyzer);
	json_add_strings(target, "products", (const char *[]){ "sast", NULL });
}

static void add_targets(const struct job *job, const struct analyzer *analyzer, struct json *targets)
{
	for (size_t i = 0; i < job->sources.count; i++) {
		const struct source *source = job->sources.items[i];
		bool is_typescript =
			analyzer->languages == SCAN_JAVASCRIPT && is_typescript_name(source->name);

		if (source->language & analyzer->languages)
			add_target(targets, job_copy_path(job, i),
				   is_typescript ? "typescript" : analyzer->name);
	}
}

static void add_copies(struct job *job)
{
	for (size_t i = 0; i < job->sources.count; i++) {
		const struct source *source = job->sources.items[i];
		char *text = arena_copy(job->arena, source->text, source->length);

		if (source->language == SCAN_PYTHON)
			hide_type_defaults(text);
		job_add_file(job, job_copy_path(job, i), text, source->length);
	}
}

/* Adds all but the rules. */
static void add_work(struct job *job, struct json *targets)
{
	struct json *root = json_new(job->arena, JSON_ARRAY);
	scoped_buffer struct buffer text = { 0 };

	json_add_string(root, NULL, "Targets");
	json_attach(root, NULL, targets);
	json_print(root, JSON_ONE_LINE, &text);
	job_add_file(job, TARGETS, arena_copy(job->arena, text.data, text.length), text.length);
	/* With its filter, a file in which no rule's words appear is never parsed, and a syntax error goes
	 * unseen. */
	job_add_args(job, (const char *[]){ "-targets", TARGETS, "-json_nodots", "-j", "1",
					    "-no_filter_irrelevant_rules", NULL });
	add_copies(job);
	job_add_file(job, ANCHOR, embedded_anchor, strlen(embedded_anchor));
	/* It would otherwise try io_uring, which the sandbox refuses. */
	job->env = strings_from(job->arena, (const char *[]){ ("SSL_CERT_FILE=" ANCHOR), "EIO_BACKEND=posix",
							      "SEMGREP_LOG_SRCS=semgrep.engine", NULL });
}

static int prepare(struct job *job, struct error *err)
{
	struct json *targets = json_new(job->arena, JSON_ARRAY);

	for_each_row(row, analyzers) {
		size_t before = targets->length;
		const char *rules = row->rules;

		if (rules || job->policy->rules.count > 0)
			add_targets(job, row, targets);
		if (!rules || targets->length == before)
			continue;
		if (terms_expand(job->arena, &rules, err) < 0)
			return -1;
		add_rules(job, "maisbx.yaml", rules, strlen(rules));
	}
	for_each(path, job->policy->rules)
		if (add_user_rules(job, *path, err) < 0)
			return -1;
	add_work(job, targets);
	return 0;
}

static int prepare_stand_in(struct job *job, struct error *err)
{
	struct json *targets = json_new(job->arena, JSON_ARRAY);

	add_targets(job, &(struct analyzer){ SCAN_PYTHON, "python" }, targets);
	add_rules(job, "maisbx.yaml", embedded_stand_in_rules, strlen(embedded_stand_in_rules));
	add_work(job, targets);
	return 0;
}

static int read_error(struct job *job, const struct json *error, struct error *err)
{
	const struct json *type = json_get(error, "error_type"), *location = json_get(error, "location");
	const char *path = json_get_string(location, "path"), *message = json_get_string(error, "message");
	const char *name = type && type->first ? type->first->text : type ? type->text : NULL;

	/* About a source, the message quotes the code. */
	if (job_find(job, path) < 0)
		return fail(err, "%s%s%s", path ? base_name(path) : "", path ? ": " : "",
			    message ? message : "it gave up");
	uint32_t line = line_in(json_get(location, "start"), "line");

	if (!name || !strings_contain(syntax_errors, name))
		job_add_failure(job, path,
				arena_format(job->arena, "%s at line %u", name ? name : "it gave up", line));
	else
		job_add_gap(job, path, arena_format(job->arena, SYNTAX_ERROR " at line %u", line));
	return 0;
}

static int read_report(struct job *job, const struct json *report, struct error *err)
{
	if (!json_get(report, "results"))
		return fail(err, "its report has no results");
	json_for_each(path, json_get(json_get(report, "paths"), "scanned"))
		job_cover(job, path->text);
	json_for_each(error, json_get(report, "errors"))
		if (read_error(job, error, err) < 0)
			return -1;
	json_for_each(rule, json_get(report, "skipped_rules"))
		job_add_gap(job, NULL, "it cannot use one of the rules");
	/* A `nosemgrep` comment only sets a result's `is_ignored`, which is not read. */
	json_for_each(result, json_get(report, "results")) {
		const struct json *extra = json_get(result, "extra");
		const struct word *severity = word_find(severities, json_get_string(extra, "severity"));
		struct finding finding = {
			.rule = json_get_string(result, "check_id"),
			.file = json_get_string(result, "path"),
			.line = line_in(json_get(result, "start"), "line"),
			.severity = severity ? (uint32_t)severity->value : SEVERITY_LOW,
			.message = json_get_string(extra, "message"),
		};

		if (finding.rule && finding.message && after_prefix(finding.rule, GAP_RULE_PREFIX))
			job_add_gap(job, finding.file, finding.message);
		else if (job_add_finding(job, finding, err) < 0)
			return -1;
	}
	return 0;
}

/* Asks the engine for the conditions of one file of rules. */
static int derive_from(const struct job *blank, struct job_file rules, uint32_t languages,
		       const struct settings *settings, struct conditions *conditions, struct error *err)
{
	struct job job = job_like(blank, (struct sources){ 0 });
	scoped_buffer struct buffer output = { 0 };
	struct json *given, *answer;

	job.env = blank->env;
	job_add_args(&job, (const char *[]){ "-prefilter_of_rules", rules.path, NULL });
	job_add_file(&job, rules.path, rules.text, rules.length);
	job_add_file(&job, ANCHOR, embedded_anchor, strlen(embedded_anchor));
	if (confined_run(&job, settings, &output, err) < 0 && job.advice)
		return -1;
	/* It leaves out a rule that it cannot use, which a scan must then report. */
	if (json_parse(job.arena, output.data, output.length, &answer, err) < 0 ||
	    yaml_parse(job.arena, rules.text, rules.length, &given, err) < 0 || !json_get(given, "rules") ||
	    json_get(given, "rules")->length != answer->length) {
		conditions_add(conditions, languages, NULL);
		return 0;
	}
	json_for_each(rule, answer) {
		struct json *filter = json_get(rule, "filter");

		json_remove(rule, "filter");
		conditions_add(conditions, languages, filter);
	}
	return 0;
}

static int derive(struct job *job, const struct settings *settings, struct conditions *conditions,
		  struct error *err)
{
	for_each_row(row, analyzers) {
		const char *rules = row->rules;

		if (rules && (row->languages & SKIPPABLE) &&
		    (terms_expand(job->arena, &rules, err) < 0 ||
		     derive_from(job, (struct job_file){ RULES "/maisbx.yaml", rules, strlen(rules) },
				 row->languages, settings, conditions, err) < 0))
			return -1;
	}
	/* With no sources, the job has only the user's rules. */
	for_each(file, job->files)
		if (!same(path_parent(job->arena, file->path), RULES) &&
		    derive_from(job, *file, SCAN_ANY_LANGUAGE, settings, conditions, err) < 0)
			return -1;
	return 0;
}

/* It also reports syntax errors. So something else must find those, or there must be none. */
static bool may_report(const struct job *job, const struct source *source, struct conditions *conditions)
{
	bool is_checked =
		source->language == SCAN_PYTHON
			? scan_wants(job->policy, bandit_scanner.name)
			: source->language == SCAN_SHELL && conditions_prove(conditions, embedded_plain_shell,
									     source->text, source->length);

	return !(is_checked || source->needs_no_parse) ||
	       conditions_hold(conditions, source->language,
			       arena_copy(job->arena, source->text, source->length), source->length);
}

const struct scanner semgrep_scanner = {
	.name = "semgrep",
	.program = "semgrep-core",
	.languages = SCAN_ANY_LANGUAGE,
	.version_option = "-version",
	/* A pattern that runs into PCRE's limits finds nothing, and only the engine's log says so. */
	.sign_of_failure = "PCRE2 error",
	/* Its report says what was wrong with a rule. */
	.last_exit_code = 2,
	.prepare = prepare,
	.read = read_report,
	.derive = derive,
	.may_report = may_report,
	.waits_at = TARGETS,
};

struct scanner bandit_stand_in(void)
{
	struct scanner scanner = semgrep_scanner;

	scanner.prepare = prepare_stand_in;
	scanner.derive = NULL;
	return scanner;
}
