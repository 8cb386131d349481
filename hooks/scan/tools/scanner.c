#include "tools/scanner.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/utf8.h"

#define MAX_MESSAGE_BYTES 600
#define SECRET_CHARACTERS LETTERS DIGITS "_+-"

struct job job_new(struct arena *arena, const struct scan_policy *policy, struct scanner scanner,
		   struct sources sources)
{
	struct job job = { arena, policy, scanner };

	for_each(source, sources)
		if ((*source)->language & scanner.languages)
			sources_add(arena, &job.sources, *source);
	job.covered = arena_alloc(arena, job.sources.count + 1);
	return job;
}

struct job job_like(const struct job *job, struct sources sources)
{
	struct job like = job_new(job->arena, job->policy, job->scanner, sources);

	like.program = job->program;
	*list_add(job->arena, &like.args) = job->program;
	return like;
}

struct job job_part(const struct job *job, size_t index)
{
	struct job part = job_like(job, (struct sources){ job->sources.items + index, 1 });
	const char *path = job_copy_path(&part, 0);

	for_each(finding, job->results.findings) {
		if (job_find(job, finding->file) != (ssize_t)index)
			continue;
		struct finding *copy = list_add(job->arena, &part.results.findings);

		*copy = *finding;
		copy->file = path;
	}
	for_each(gap, job->results.gaps)
		if (job_find(job, gap->file) == (ssize_t)index)
			*list_add(job->arena, &part.results.gaps) = (struct gap){ path, gap->reason };
	return part;
}

const char *copy_extension(const struct source *source)
{
	if (source->language == SCAN_PACKAGES)
		return "";
	return source->language == SCAN_JAVASCRIPT && is_typescript_name(source->name)
		       ? ".ts"
		       : language_extension(source->language);
}

const char *job_copy_path(const struct job *job, size_t index)
{
	return arena_format(job->arena, COPIES "/source%zu%s", index,
			    copy_extension(job->sources.items[index]));
}

ssize_t job_find(const struct job *job, const char *path)
{
	const char *number = path ? after_prefix(base_name(path), "source") : NULL;
	size_t index = number ? strtoul(number, NULL, 10) : SIZE_MAX;

	if (index >= job->sources.count || !same(base_name(path), base_name(job_copy_path(job, index))))
		return -1;
	return (ssize_t)index;
}

const struct source *job_source(const struct job *job, const char *path)
{
	return job_find(job, path) < 0 ? NULL : job->sources.items[job_find(job, path)];
}

void job_add_args(struct job *job, const char *const *args)
{
	for (; *args; args++)
		*list_add(job->arena, &job->args) = *args;
}

void job_add_file(struct job *job, const char *path, const char *text, size_t length)
{
	*list_add(job->arena, &job->files) = (struct job_file){ path, text, length };
}

void job_add_copies(struct job *job)
{
	for (size_t i = 0; i < job->sources.count; i++) {
		job_add_file(job, job_copy_path(job, i), job->sources.items[i]->text,
			     job->sources.items[i]->length);
		*list_add(job->arena, &job->args) = job_copy_path(job, i);
	}
}

static bool is_quoted_secret(struct sources sources, const char *word, size_t length)
{
	if (length < 8 || (length < 20 && strcspn(word, DIGITS) >= length))
		return false;
	for_each(source, sources)
		if (memmem((*source)->text, (*source)->length, word, length))
			return true;
	return false;
}

/* A scanner's words about `path`, less any that could be a secret quoted from there. */
static const char *censor(const struct job *job, const char *path, const char *text)
{
	ssize_t index = job->scanner.from_policy ? -1 : job_find(job, path);
	struct sources sources = index < 0 ? job->sources : (struct sources){ job->sources.items + index, 1 };
	scoped_buffer struct buffer out = { 0 };

	while (*text && out.length < MAX_MESSAGE_BYTES) {
		size_t length = strspn(text, SECRET_CHARACTERS);

		if (is_quoted_secret(sources, text, length))
			buffer_add_text(&out, "...");
		else
			buffer_add(&out, text, length ? length : 1);
		text += length ? length : 1;
	}
	return printable(job->arena,
			 arena_format(job->arena, "%.*s", MAX_MESSAGE_BYTES, out.data ? out.data : ""));
}

void job_cover(struct job *job, const char *path)
{
	if (job_find(job, path) >= 0)
		job->covered[job_find(job, path)] = true;
}

static const char *copy_named(const struct job *job, const char *path)
{
	return job_find(job, path) < 0 ? "" : job_copy_path(job, (size_t)job_find(job, path));
}

static bool has_gap(const struct job *job, const char *copy)
{
	for_each(gap, job->results.gaps)
		if (same(gap->file, copy))
			return true;
	return false;
}

void job_add_gap(struct job *job, const char *path, const char *reason)
{
	const char *copy = copy_named(job, path);

	/* The first reason is enough. */
	if (!has_gap(job, copy))
		*list_add(job->arena, &job->results.gaps) = (struct gap){ copy, censor(job, path, reason) };
}

void job_add_failure(struct job *job, const char *path, const char *reason)
{
	job_add_gap(job, path, reason);
	if (!job->failure.reason)
		job->failure = (struct gap){ copy_named(job, path), censor(job, path, reason) };
}

int job_add_finding(struct job *job, struct finding finding, struct error *err)
{
	if (is_empty(finding.rule) || job_find(job, finding.file) < 0)
		return fail(err, "a finding names no rule, or none of the files");
	finding.scanner = job->scanner.name;
	finding.rule = printable(job->arena, arena_format(job->arena, "%.200s", finding.rule));
	finding.message =
		censor(job, finding.file, is_empty(finding.message) ? finding.rule : finding.message);
	*list_add(job->arena, &job->results.findings) = finding;
	return 0;
}

uint32_t line_in(const struct json *object, const char *key)
{
	uint64_t line = 0;

	return json_get_unsigned(object, key, &line) && line >= 1 && line <= MAX_SOURCE_BYTES ? (uint32_t)line
											      : 1;
}

int job_read(struct job *job, const char *output, size_t length, struct error *err)
{
	struct json *report;

	if (json_parse(job->arena, output, length, &report, err) < 0)
		return fail(err, "its report is not JSON, or is too large");
	if (job->scanner.read(job, report, err) < 0)
		return -1;
	/* They all exit with 0 after leaving a file out. */
	for (size_t i = 0; i < job->sources.count; i++)
		if (!job->covered[i] && !has_gap(job, job_copy_path(job, i)))
			job_add_failure(job, job_copy_path(job, i), "it left the file out");
	return 0;
}
