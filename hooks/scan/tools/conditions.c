#include "tools/conditions.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <sys/file.h>

#include "base/aside.h"
#include "base/clock.h"
#include "base/fd.h"
#include "base/signals.h"

/* The tests run outside any sandbox, so they are bounded here. Past a bound, the scanner is asked. */
#define MAX_TEXT_BYTES (64 * KIB)
#define MAX_MATCH_STEPS 100000
#define MAX_HEAP_KIB 16384
#define MAX_MS SECOND_MS

struct compiled {
	const char *pattern;
	pcre2_code *code; /* NULL if this PCRE2 cannot read it */
};

void conditions_close(struct conditions *conditions)
{
	for_each(compiled, conditions->compiled)
		pcre2_code_free(compiled->code);
	conditions->compiled.count = 0;
}

void conditions_add(struct conditions *conditions, uint32_t languages, struct json *condition)
{
	struct json *rule = json_add(conditions->rules, NULL, JSON_OBJECT);

	json_add_unsigned(rule, "languages", languages);
	if (condition)
		json_attach(rule, "if", condition);
}

struct json *condition_add_group(struct json *list, const char *kind)
{
	struct json *condition = json_add(list, NULL, JSON_ARRAY);

	json_add_string(condition, NULL, kind);
	return json_add(condition, NULL, JSON_ARRAY);
}

void condition_add_word(struct json *list, const char *word)
{
	struct json *test = condition_add_group(list, "Pred");

	json_add_string(test, NULL, "Idents");
	json_add_strings(test, NULL, (const char *[]){ word, NULL });
}

void condition_add_regex(struct json *list, const char *pattern)
{
	struct json *test = condition_add_group(list, "Pred");

	json_add_string(test, NULL, "Regexp");
	json_add_string(test, NULL, pattern);
}

static pcre2_code *compile(struct conditions *conditions, const char *pattern)
{
	struct arena *arena = conditions->rules->arena;
	PCRE2_SIZE offset;
	int error;

	for_each(compiled, conditions->compiled)
		if (compiled->pattern == pattern)
			return compiled->code;
	/* With Semgrep's flags. */
	pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
					 PCRE2_MULTILINE | PCRE2_UTF, &error, &offset, NULL);

	*list_add(arena, &conditions->compiled) = (struct compiled){ pattern, code };
	return code;
}

/* Returns as pcre2_match() does. */
static int match(struct conditions *conditions, const char *pattern, const char *text, size_t length)
{
	pcre2_code *code = length <= MAX_TEXT_BYTES && now_ms() < conditions->deadline
				   ? compile(conditions, pattern)
				   : NULL;
	pcre2_match_data *data = pcre2_match_data_create(1, NULL);
	pcre2_match_context *limits = pcre2_match_context_create(NULL);
	int result = PCRE2_ERROR_NULL;

	if (code && data && limits && pcre2_set_match_limit(limits, MAX_MATCH_STEPS) == 0 &&
	    pcre2_set_heap_limit(limits, MAX_HEAP_KIB) == 0)
		result = pcre2_match(code, (PCRE2_SPTR)text, length, 0, 0, data, limits);
	pcre2_match_context_free(limits);
	pcre2_match_data_free(data);
	return result;
}

bool conditions_prove(struct conditions *conditions, const char *pattern, const char *text, size_t length)
{
	return match(conditions, pattern, text, length) >= 0;
}

static bool holds(struct conditions *conditions, const struct json *condition, const char *text,
		  size_t length)
{
	if (!condition || condition->kind != JSON_ARRAY || condition->length != 2)
		return true;
	const char *kind = condition->first->text;
	const struct json *parts = condition->last;

	if (same(kind, "Some") || same(kind, "Pred"))
		return holds(conditions, parts, text, length);
	if (same(kind, "Regexp"))
		return !parts->text || match(conditions, parts->text, text, length) != PCRE2_ERROR_NOMATCH;
	json_for_each(part, parts) {
		if (same(kind, "Idents") && part->text && !strcasestr(text, part->text))
			return false;
		if (same(kind, "And") && !holds(conditions, part, text, length))
			return false;
		if (same(kind, "Or") && holds(conditions, part, text, length))
			return true;
	}
	return !same(kind, "Or") || !parts->first;
}

bool conditions_hold(struct conditions *conditions, uint32_t language, const char *text, size_t length)
{
	if (length > MAX_TEXT_BYTES || strlen(text) != length)
		return true;
	json_for_each(rule, conditions->rules) {
		uint64_t languages = language;

		json_get_unsigned(rule, "languages", &languages);
		if ((languages & language) && holds(conditions, json_get(rule, "if"), text, length))
			return true;
	}
	return false;
}

struct conditions conditions_load(const struct memo *memo, const struct job *blank)
{
	scoped_cache_entry struct cache_entry entry = memo_entry(memo, blank, "conditions");
	scoped_buffer struct buffer text = { 0 };
	struct json *rules;

	if (!cache_load(&entry, &text) ||
	    json_parse(blank->arena, text.data, text.length, &rules, &(struct error){ 0 }) < 0)
		return (struct conditions){ 0 };
	return (struct conditions){ rules, .deadline = now_ms() + MAX_MS };
}

static int derive(const struct memo *memo, struct job blank, const struct settings *settings)
{
	struct conditions conditions = { json_new(blank.arena, JSON_ARRAY) };
	scoped_cache_entry struct cache_entry entry = memo_entry(memo, &blank, "conditions");
	scoped_fd int lock_fd =
		openat(memo->dir_fd, entry.kind, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	scoped_buffer struct buffer text = { 0 };

	/* Many scans may have missed them at once. */
	if (flock(lock_fd, LOCK_EX | LOCK_NB) < 0 || conditions_load(memo, &blank).rules ||
	    blank.scanner.derive(&blank, settings, &conditions, &(struct error){ 0 }) < 0)
		return -1;
	json_print(conditions.rules, JSON_ONE_LINE, &text);
	if (text.length > CACHE_MAX_BYTES) {
		text.length = 0;
		buffer_add_text(&text, "[{}]");
	}
	cache_store(&entry, text.data, text.length);
	return 0;
}

void conditions_derive_aside(const struct memo *memo, const struct job *blank,
			     const struct settings *settings)
{
	scoped_fd int pidfd = -1;

	if (fork_aside("maisbx-rules", &memo->dir_fd, 1, &pidfd) != 0)
		return;
	reset_signals();
	_exit(derive(memo, *blank, settings) < 0);
}
