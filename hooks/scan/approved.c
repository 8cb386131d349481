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

struct sources set_approved_aside(const struct code *code, struct approvals approved,
				  struct scan_report *report)
{
	/* Code that is written inside a script comes after the script, and has its name. */
	scoped_set struct set names = { 0 };
	struct strings approved_files = { 0 };
	struct sources rest = { 0 };

	for_each(each, code->sources) {
		const struct source *source = *each;
		const struct approval *approval = approval_find(approved, source->sha256);
		bool is_whole_file = set_add(&names, source->name);

		if (!approval && !strings_contain(strings_or_none(approved_files), source->name)) {
			sources_add(code->arena, &rest, source);
			continue;
		}
		/* No scanner looks for its secrets, so the audit log could not mask them in a copy. */
		*list_add(code->arena, &report->files) =
			(struct scanned_file){ source->name, source->sha256, .left_out = "it is approved" };
		if (approval && !approval_find(report->approved, source->sha256))
			*list_add(code->arena, &report->approved) = *approval;
		if (is_whole_file) {
			*list_add(code->arena, &approved_files) = source->name;
			forget_skipped(code->arena, report, source->name);
		}
	}
	return rest;
}
