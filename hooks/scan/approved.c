#include "approved.h"

#include "base/set.h"

static void forget_skipped(struct arena *arena, struct scan_report *report, const char *name)
{
	struct strings rest = { 0 };

	for_each(sentence, report->skipped)
		if (!is_about_file(*sentence, name))
			*list_add(arena, &rest) = *sentence;
	report->skipped = rest;
}

/* Code that is written inside a script has the script's name. So has text that was only passed to it. */
static bool is_inside(struct sources scripts, const struct source *source)
{
	for_each(script, scripts)
		if (same((*script)->name, source->name) && strstr((*script)->text, source->text))
			return true;
	return false;
}

struct sources set_approved_aside(const struct code *code, struct approvals approved,
				  struct scan_report *report)
{
	scoped_set struct set names = { 0 };
	struct sources scripts = { 0 }, rest = { 0 };

	for_each(each, code->sources) {
		const struct source *source = *each;
		const struct approval *approval = approval_find(approved, source->sha256);
		bool is_whole_file = set_add(&names, source->name);

		if (!approval && !is_inside(scripts, source)) {
			sources_add(code->arena, &rest, source);
			continue;
		}
		/* No scanner looks for its secrets, so the audit log could not mask them in a copy. */
		*list_add(code->arena, &report->files) =
			(struct scanned_file){ source->name, source->sha256, .left_out = "it is approved" };
		if (approval && !approval_find(report->approved, source->sha256))
			*list_add(code->arena, &report->approved) = *approval;
		if (is_whole_file) {
			sources_add(code->arena, &scripts, source);
			forget_skipped(code->arena, report, source->name);
		}
	}
	return rest;
}
