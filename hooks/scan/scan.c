#include "scan.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/cache.h"
#include "base/utf8.h"
#include "tools/confine.h"
#include "tools/installed.h"

/* A scanner gets this much at a time, so that its timeout and memory need not grow with a project. */
#define BATCH_BYTES MIB
#define BATCH_SOURCES 250

struct run {
	struct job job;
	struct confined confined;
	struct cache_entry entry;
	bool is_started;
};
struct runs LIST(struct run);

static const struct field gap_fields[] = {
	REQUIRED(gap, "file", file, AS_STRING),
	REQUIRED(gap, "reason", reason, AS_STRING),
	{ 0 },
};

static const struct field results_fields[] = {
	FIELD(results, "findings", findings, AS_LIST(&finding_schema)),
	FIELD(results, "gaps", gaps, AS_LIST(AS_OBJECT(struct gap, gap_fields, NULL))),
	{ 0 },
};

static const struct schema results_schema = OBJECT_SCHEMA(struct results, results_fields, NULL);

static void add_run(struct arena *arena, const struct scan_policy *policy, struct scanner scanner,
		    struct sources sources, struct runs *runs)
{
	*list_add(arena, runs) = (struct run){ .job = job_new(arena, policy, scanner, sources) };
}

static struct runs plan(struct arena *arena, const struct scan_policy *policy, struct sources sources)
{
	static const struct scanner *const builtin[] = { &bandit_scanner, &semgrep_scanner,
							 &gitleaks_scanner };
	struct runs runs = { 0 };

	for_each_row(scanner, builtin)
		if (scan_wants(policy, (*scanner)->name))
			add_run(arena, policy, **scanner, sources, &runs);
	for_each(scanner, policy->sarif)
		add_run(arena, policy, sarif_scanner(scanner), sources, &runs);
	return runs;
}

static int find(struct job *job, struct error *err)
{
	if (!(job->program = find_scanner(job->arena, job->policy, &job->scanner)))
		return fail(err, "it is not installed");
	*list_add(job->arena, &job->args) = job->program;
	return 0;
}

static int start(struct run *run, const struct settings *settings, int cache_fd, struct error *err)
{
	share_program(&run->job);
	run->is_started = confined_start(&run->confined, &run->job, settings, cache_fd, err) == 0;
	return run->is_started ? 0 : -1;
}

/* An upgrade or an edit writes the file anew. Nothing tells us of a change deep inside a directory. */
static void add_identity(struct cache_entry *entry, const char *path)
{
	struct stat info = { 0 };

	if (stat(path, &info) < 0 || S_ISDIR(info.st_mode))
		entry->dir_fd = -1;
	cache_key_add_number(entry, info.st_ino);
	cache_key_add(entry, &info.st_ctim, sizeof(info.st_ctim));
}

static void add_texts(struct cache_entry *entry, struct strings texts)
{
	cache_key_add_number(entry, texts.count);
	for_each(text, texts)
		cache_key_add_text(entry, *text);
}

/* All that the scanner is given, and all by which its answer is read. Grades are applied afterwards. */
static void add_key(struct cache_entry *entry, const struct job *job)
{
	const struct sarif_scanner *from_policy = job->scanner.from_policy;

	add_texts(entry, job->args);
	add_texts(entry, job->env);
	add_texts(entry, job->shares);
	cache_key_add_number(entry, job->files.count);
	for_each(file, job->files) {
		cache_key_add_text(entry, file->path);
		cache_key_add(entry, file->text, file->length);
	}
	/* A copy may differ from its source, by which messages are censored. */
	for_each(source, job->sources)
		cache_key_add_text(entry, (*source)->sha256);
	add_identity(entry, job->program);
	for_each(path, job->shares)
		add_identity(entry, *path);
	if (!from_policy)
		return;
	for_each(arg, job->args)
		if (**arg == '/' && access(*arg, F_OK) == 0)
			add_identity(entry, *arg);
	for_each(code, from_policy->exit_codes)
		cache_key_add_number(entry, *code);
}

static bool load(struct run *run, int cache_fd)
{
	struct job *job = &run->job;
	scoped_buffer struct buffer text = { 0 };
	struct results results = { 0 };
	struct error ignored;

	run->entry = cache_entry(cache_fd, arena_format(job->arena, "scan-%s", job->scanner.name));
	add_key(&run->entry, job);
	if (!cache_load(&run->entry, &text) ||
	    schema_parse(job->arena, &results_schema, text.data, text.length, &results, &ignored) < 0)
		return false;
	for_each(finding, results.findings)
		if (job_find(job, finding->file) < 0)
			return false;
	job->results = results;
	return true;
}

/* A scanner's own report quotes the code, so only our results are kept. */
static int finish(struct run *run, struct error *err)
{
	struct job *job = &run->job;
	scoped_buffer struct buffer output = { 0 }, text = { 0 };

	if (confined_finish(&run->confined, job, &output, err) < 0 ||
	    job_read(job, output.data, output.length, err) < 0)
		return -1;
	schema_print(&results_schema, &job->results, &text);
	if (!job->failure.reason)
		cache_store(&run->entry, text.data, text.length);
	return 0;
}

/* Says whether all came from the cache. A failure is never kept there. */
static bool run_all(struct runs runs, const struct settings *settings, int cache_fd)
{
	bool is_cached = true;
	struct error err;

	for_each(run, runs) {
		struct job *job = &run->job;
		bool is_ready = job->sources.count > 0 && find(job, &err) == 0 &&
				job->scanner.prepare(job, &err) == 0;

		if (job->sources.count == 0 || (is_ready && load(run, cache_fd)))
			continue;
		is_cached = false;
		/* Code can make a scanner fail, but it cannot make one missing. */
		if (!job->program)
			job_add_gap(job, NULL, err.text);
		else if (!is_ready || start(run, settings, cache_fd, &err) < 0)
			job_add_failure(job, NULL, err.text);
	}
	for_each(run, runs) {
		if (run->is_started && finish(run, &err) < 0)
			job_add_failure(&run->job, NULL, err.text);
		cache_entry_free(&run->entry);
	}
	return is_cached;
}

static const struct source *source_named(const struct job *job, const char *copy)
{
	return job_find(job, copy) < 0 ? NULL : job->sources.items[job_find(job, copy)];
}

static const char *gap_text(const struct job *job, const struct gap *gap)
{
	const struct source *source =
		job->sources.count == 1 ? job->sources.items[0] : source_named(job, gap->file);

	return arena_format(job->arena, "%s did not scan %s: %s", job->scanner.name,
			    source ? printable(job->arena, source->name) : "the code", gap->reason);
}

static void report_job(const struct job *job, struct scan_report *report)
{
	for_each(found, job->results.findings) {
		const struct source *source = source_named(job, found->file);
		struct finding finding = *found;

		finding.severity = scan_grade(job->policy, found);
		if (!source || finding.severity == GRADE_IGNORE)
			continue;
		finding.file = source->name;
		finding.line += source->lines_before;
		*list_add(job->arena, &report->findings) = finding;
	}
	for_each(gap, job->results.gaps)
		*list_add(job->arena, &report->skipped) = gap_text(job, gap);
	if (job->failure.reason)
		scan_note_failure(job->arena, job->policy, report, gap_text(job, &job->failure),
				  job->advice ? job->advice : SCAN_USUAL_ADVICE);
}

static int compare_findings(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	if (!same(a->file, b->file))
		return strcmp(a->file, b->file);
	return a->line != b->line ? (a->line > b->line) - (a->line < b->line) : strcmp(a->rule, b->rule);
}

/* A scanner may print its findings in any order, which must not decide which of them is kept. */
static int compare_fully(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	if (compare_findings(a, b) != 0)
		return compare_findings(a, b);
	return a->severity != b->severity ? (int)b->severity - (int)a->severity
					  : strcmp(a->message, b->message);
}

/* A rule may match one line in several ways. */
static void sort_findings(struct findings *findings)
{
	size_t kept = 0;

	if (findings->count > 1)
		qsort(findings->items, findings->count, sizeof(*findings->items), compare_fully);
	for_each(finding, *findings) {
		struct finding *last = kept > 0 ? &findings->items[kept - 1] : NULL;

		if (!last || compare_findings(last, finding) != 0 || last->severity != finding->severity)
			findings->items[kept++] = *finding;
	}
	findings->count = kept;
}

/* The sources from `first` on that make one batch, which has at least one. */
static struct sources batch_from(struct sources all, size_t first)
{
	struct sources batch = { all.items + first, 1 };

	for (size_t bytes = batch.items[0]->length;
	     first + batch.count < all.count && batch.count < BATCH_SOURCES &&
	     (bytes += batch.items[batch.count]->length) <= BATCH_BYTES;)
		batch.count++;
	return batch;
}

static void scan_batch(struct arena *arena, struct sources batch, const struct settings *settings,
		       int cache_fd, struct scan_report *report)
{
	struct runs runs = plan(arena, &settings->policy->scan, batch);
	uint32_t languages = 0;

	report->cached &= run_all(runs, settings, cache_fd);
	for_each(run, runs) {
		report_job(&run->job, report);
		languages |= run->job.scanner.finds_only_secrets ? 0 : run->job.scanner.languages;
	}
	for_each(source, batch) {
		*list_add(arena, &report->files) =
			(struct scanned_file){ (*source)->name, (*source)->sha256 };
		if (!((*source)->language & languages))
			*list_add(arena, &report->skipped) = arena_format(
				arena, "the policy has no scanner for %s", printable(arena, (*source)->name));
	}
}

struct scan_report scan_code(const struct code *code, const struct settings *settings, int cache_fd)
{
	struct arena *arena = code->arena;
	struct scan_report report = { .skipped = code->skipped,
				      .cached = code->sources.count > 0,
				      .reads_input = code->reads_input };

	if (code->has_unlisted)
		*list_add(arena, &report.skipped) = "more code than is listed here";
	if (code->failure)
		scan_note_failure(arena, &settings->policy->scan, &report, code->failure,
				  "split the code into smaller parts");
	/* After a failure a command is refused whatever the rest holds, and must not keep the scanners busy.
	 */
	while (report.files.count < code->sources.count &&
	       (code->is_on_host || !report.failure || report.files.count == 0))
		scan_batch(arena, batch_from(code->sources, report.files.count), settings, cache_fd, &report);
	sort_findings(&report.findings);
	report.verdict = verdict_of(&report);
	return report;
}

/* The first word of its answer that starts with a digit. Debian's gitleaks has none. */
static const char *ask_version(const struct job *tried, const struct settings *settings)
{
	struct run run = { .job = job_new(tried->arena, tried->policy, tried->scanner,
					  (struct sources){ 0 }) };
	scoped_buffer struct buffer output = { 0 };
	struct error err;

	if (!tried->scanner.version_option || find(&run.job, &err) < 0)
		return NULL;
	*list_add(tried->arena, &run.job.args) = tried->scanner.version_option;
	if (start(&run, settings, -1, &err) < 0 ||
	    confined_finish(&run.confined, &run.job, &output, &err) < 0)
		return NULL;
	struct strings words = split(tried->arena, output.data, " \t\nv");

	for_each(word, words)
		if (strchr(DIGITS, **word))
			return printable(tried->arena, *word);
	return NULL;
}

struct scanner_states scan_list_scanners(struct arena *arena, const struct settings *settings)
{
	struct code trial = { arena };
	struct scanner_states states = { 0 };

	/* This is a program in each of the languages. */
	for (const struct word *language = scan_language_words; language->name; language++)
		code_add(&trial,
			 (struct source){ "trial", "pwd\n", strlen("pwd\n"), (uint32_t)language->value },
			 AS_SCRIPT);
	struct runs runs = plan(arena, &settings->policy->scan, trial.sources);

	run_all(runs, settings, -1);
	for_each(run, runs) {
		const struct job *job = &run->job;
		struct scanner_state *state = list_add(arena, &states);

		*state =
			(struct scanner_state){ job->scanner.name, job->program, ask_version(job, settings) };
		if (job->results.gaps.count == 0)
			continue;
		state->problem = job->results.gaps.items->reason;
		state->fix = job->program || job->scanner.from_policy
				     ? "check the policy's scan section, and that `maisbx sandbox` works"
				     : install_command(arena);
	}
	return states;
}
