#include "tools/memo.h"

#include <sys/stat.h>
#include <unistd.h>

#include "find/packages.h"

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

/* An upgrade or an edit writes the file anew. Nothing tells us of a change deep inside a directory. */
static void add_identity(struct cache_entry *entry, const char *path)
{
	struct stat info = { 0 };

	if (stat(path, &info) < 0 || S_ISDIR(info.st_mode))
		entry->dir_fd = -1;
	cache_key_add_number(entry, info.st_ino);
	cache_key_add(entry, &info.st_ctim, sizeof(info.st_ctim));
}

/* A share is PATH or PATH:/DESTINATION. */
static const char *source_of(struct arena *arena, const char *share)
{
	const char *colon = strrchr(share, ':');

	return colon && colon[1] == '/' ? arena_copy(arena, share, (size_t)(colon - share)) : share;
}

static void add_texts(struct cache_entry *entry, struct strings texts)
{
	cache_key_add_number(entry, texts.count);
	for_each(text, texts)
		cache_key_add_text(entry, *text);
}

/* All that the scanner is given but the code, and all by which its answer is read. Grades are applied
 * afterwards. */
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
	cache_key_add_number(entry, scan_takes_shortcuts(job->policy));
	/* With Bandit there, Semgrep need not look for Python's syntax errors. */
	cache_key_add_number(entry, scan_wants(job->policy, bandit_scanner.name));
	add_identity(entry, job->program);
	for_each(share, job->shares)
		add_identity(entry, source_of(job->arena, *share));
	if (!from_policy)
		return;
	for_each(arg, job->args)
		if (**arg == '/' && access(*arg, F_OK) == 0)
			add_identity(entry, *arg);
	for_each(code, from_policy->exit_codes)
		cache_key_add_number(entry, *code);
}

struct memo memo_for(const struct job *blank, int cache_fd)
{
	scoped_cache_entry struct cache_entry entry = cache_entry(cache_fd, NULL);

	add_key(&entry, blank);
	return (struct memo){ entry.dir_fd, digest_of(entry.key.data, entry.key.length) };
}

struct cache_entry memo_entry(const struct memo *memo, const struct job *job, const char *kind)
{
	struct cache_entry entry =
		cache_entry(memo->dir_fd, arena_format(job->arena, "%s-%s", kind, job->scanner.name));

	cache_key_add_text(&entry, memo->setup.hex);
	for_each(source, job->sources) {
		cache_key_add_text(&entry, (*source)->sha256);
		cache_key_add_text(&entry, (*source)->language == SCAN_PACKAGES
						   ? package_list_of(*source)->format
						   : copy_extension(*source));
	}
	return entry;
}

bool memo_load(const struct memo *memo, struct job *job)
{
	scoped_cache_entry struct cache_entry entry = memo_entry(memo, job, "scan");
	scoped_buffer struct buffer text = { 0 };
	struct results results = { 0 };
	struct error ignored;

	if (!cache_load(&entry, &text) ||
	    schema_parse(job->arena, &results_schema, text.data, text.length, &results, &ignored) < 0)
		return false;
	for_each(finding, results.findings)
		if (job_find(job, finding->file) < 0)
			return false;
	job->results = results;
	return true;
}

void memo_store(const struct memo *memo, const struct job *job)
{
	scoped_cache_entry struct cache_entry entry = memo_entry(memo, job, "scan");
	scoped_buffer struct buffer text = { 0 };

	schema_print(&results_schema, &job->results, &text);
	cache_store(&entry, text.data, text.length);
}
