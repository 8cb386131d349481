#include "tools/newer_python.h"

#include <regex.h>

/* A `type` statement, type parameters, an f-string or a t-string, and `except A, B`. */
#define NEWER_SYNTAX \
	"\\<type[[:blank:]]+\\w+[[:blank:]]*[=[]|\\<(def|class)[[:blank:]]+\\w+[[:blank:]]*\\[|" \
	"\\<[rR]?[fFtT][rR]?[\"']|\\<except\\>.*,"

static bool looks_newer(const struct source *source)
{
	regex_t syntax;

	if (regcomp(&syntax, NEWER_SYNTAX, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
		return false;
	bool matches = regexec(&syntax, source->text, 0, NULL, 0) == 0;

	regfree(&syntax);
	return matches;
}

static void add_newer(const struct job *job, struct sources *sources)
{
	for_each(gap, job->results.gaps) {
		const struct source *source = job_source(job, gap->file);

		if (source && after_prefix(gap->reason, BANDIT_SYNTAX_ERROR) && looks_newer(source))
			sources_add(job->arena, sources, source);
	}
}

struct sources newer_python_in(const struct run *bandit)
{
	struct sources sources = { 0 };

	for_each(job, bandit->known)
		add_newer(job, &sources);
	add_newer(&bandit->job, &sources);
	return sources;
}

bool needs_all_of_bandit(struct grades grades)
{
	for_each(grade, grades)
		if (grade->rule[0] == 'B' && consists_of(grade->rule + 1, DIGITS) &&
		    !same(grade->rule, "B102") && !same(grade->rule, "B307") &&
		    (grade->parts & (GRADE_MEDIUM | GRADE_HIGH | GRADE_OF_SCANNER)))
			return true;
	return false;
}

static void forget_gap(struct job *job, const struct source *source)
{
	size_t kept = 0;

	for_each(gap, job->results.gaps)
		if (job_source(job, gap->file) != source)
			job->results.gaps.items[kept++] = *gap;
	job->results.gaps.count = kept;
}

static void settle_job(struct run *bandit, struct job *stand_in)
{
	for_each(source, stand_in->sources) {
		bool is_read = true;

		for_each(gap, stand_in->results.gaps)
			is_read &= !is_empty(gap->file) && job_source(stand_in, gap->file) != *source;
		if (!is_read)
			continue;
		for_each(job, bandit->known)
			forget_gap(job, *source);
		forget_gap(&bandit->job, *source);
	}
	if (!stand_in->failure.reason)
		stand_in->results.gaps.count = 0;
}

void settle_gaps(struct run *bandit, struct run *stand_in)
{
	for_each(job, stand_in->known)
		settle_job(bandit, job);
	settle_job(bandit, &stand_in->job);
}

/* Where the type parameters start, if the line declares some. */
static char *type_parameters_in(char *line)
{
	static const char *const keywords[] = { "def ", "async def ", "class ", "type " };

	line += strspn(line, " \t");
	for_each_row(keyword, keywords)
		if (after_prefix(line, *keyword)) {
			line += strlen(*keyword);
			line += strspn(line, LETTERS DIGITS "_");
			return *line == '[' ? line + 1 : NULL;
		}
	return NULL;
}

/* It stops at a quote or a comment. So a line of a string that only looks like code changes no real code. */
static char *hide_defaults_from(char *at)
{
	for (int depth = 1; depth > 0 && *at && !strchr("\"'#", *at); at++) {
		depth += (strchr("[(", *at) != NULL) - (strchr("])", *at) != NULL);
		if (depth == 1 && *at == '=')
			*at = ',';
	}
	return at;
}

void hide_type_defaults(char *text)
{
	for (; *text; text += *text == '\n') {
		char *parameters = type_parameters_in(text);

		text = strchrnul(parameters ? hide_defaults_from(parameters) : text, '\n');
	}
}
