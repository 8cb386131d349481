#include "report/page.h"

#include "audit/code.h"
#include "base/set.h"
#include "report/story.h"

#define DATA_MARK "@DATA@"
/* With the template and the summary, these stay under 10 MiB. */
#define MAX_STORIES_BYTES (5 * MIB)
#define MAX_CODE_BYTES (4 * MIB)
#define MAX_FILE_BYTES (256 * KIB)

struct writer {
	struct arena *arena;
	int dir_fd;
	struct buffer stories, code;
	struct set seen;
	bool takes_all_files;
};

/* JSON has "<" only in strings, where an escape means the same and cannot end the script element. */
static void add_json(struct buffer *out, const struct json *node)
{
	scoped_buffer struct buffer text = { 0 };

	json_print(node, JSON_ONE_LINE, &text);
	for (const char *at = text.data; *at; at += *at == '<') {
		size_t length = strcspn(at, "<");

		buffer_add(out, at, length);
		at += length;
		buffer_add_text(out, *at ? "\\u003c" : "");
	}
}

/* Says whether the item fitted into the list. */
static bool add_item(struct buffer *list, const struct json *item, size_t limit)
{
	size_t before = list->length;

	buffer_add_text(list, before > 0 ? "," : "");
	add_json(list, item);
	if (list->length <= limit)
		return true;
	list->length = before;
	return false;
}

static void add_file(struct json *file, void *context)
{
	scoped_arena struct arena arena = { 0 };
	scoped_buffer struct buffer text = { 0 };
	struct writer *w = context;
	struct json *copy = json_new(&arena, JSON_OBJECT);
	const char *name = json_get_string(file, "kept");
	struct error err;

	if (!name || (!w->takes_all_files && file != file->parent->first) ||
	    w->code.length + KIB > MAX_CODE_BYTES || !set_add(&w->seen, name))
		return;
	json_add_string(copy, "name", name);
	if (code_load(w->dir_fd, name, &text, &err) < 0)
		json_add_string(copy, "problem", err.text);
	else
		json_add_bytes(copy, "text", text.data,
			       text.length < MAX_FILE_BYTES ? text.length : MAX_FILE_BYTES);
	json_add_bool(copy, "cut", text.length > MAX_FILE_BYTES);
	add_item(&w->code, copy, MAX_CODE_BYTES);
}

/* The notable runs come first, each kind from its newest, as that is the order in which room runs out. */
static struct json *add_stories(struct writer *w, const struct latest *latest)
{
	const struct runs *const kinds[] = { &latest->notable, &latest->plain };
	struct json *added = json_new(w->arena, JSON_ARRAY);
	const struct run *run;

	for_each_row(kind, kinds)
		TAILQ_FOREACH_REVERSE(run, &(*kind)->list, run_list, link)
		{
			struct json *story = story_from(w->arena, run_records(w->arena, run));

			json_add_bool(story, "cut", run->is_cut);
			if (add_item(&w->stories, story, MAX_STORIES_BYTES))
				json_attach(added, NULL, story);
		}
	return added;
}

int page_write(const char *template, struct json *summary, const struct latest *latest, int dir_fd,
	       struct buffer *page, struct error *err)
{
	const char *mark = strstr(template, DATA_MARK);
	struct writer w = { summary->arena, dir_fd };

	if (!mark)
		return fail(err, "the page's template is damaged: install maisbx again");
	struct json *stories = add_stories(&w, latest);

	/* Each command's own file goes in before any that one imports. */
	json_for_each(story, stories)
		story_each_file(story, add_file, &w);
	w.takes_all_files = true;
	json_for_each(story, stories)
		story_each_file(story, add_file, &w);
	buffer_add(page, template, (size_t)(mark - template));
	buffer_add_text(page, "{\"summary\":");
	add_json(page, summary);
	buffer_add_text(page, ",\"stories\":[");
	buffer_add(page, w.stories.data, w.stories.length);
	buffer_add_text(page, "],\"code\":[");
	buffer_add(page, w.code.data, w.code.length);
	buffer_add_text(page, "]}");
	buffer_add_text(page, mark + strlen(DATA_MARK));
	buffer_free(&w.stories);
	buffer_free(&w.code);
	set_free(&w.seen);
	return 0;
}
