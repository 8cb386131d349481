#include "project/print.h"

#include <stdio.h>
#include <unistd.h>

#include "base/utf8.h"
#include "project/patch.h"

static const char *const filled_by_tools[] = { ".git/", "node_modules/", "site-packages/" };

/* The length of the path's start up to the first of those, or 0. */
static size_t fold_length(const char *path)
{
	for (const char *part = path; strchr(part, '/'); part = strchr(part, '/') + 1)
		for_each_row(name, filled_by_tools)
			if (after_prefix(part, *name))
				return (size_t)(part - path) + strlen(*name);
	return 0;
}

static void print_change(const struct change *change)
{
	scoped_arena struct arena arena = { 0 };

	printf("%-9s %s", change_kind(change), printable(&arena, change_path(&arena, change)));
	if (change->left_out)
		printf("  (left out: %s)", printable(&arena, change->left_out));
	puts(is_conflict(change) ? "  (conflict: it changed on the host too)" : "");
}

struct fold {
	const char *path;
	size_t length, count;
};

static void end_fold(struct fold *fold)
{
	if (fold->count > 0)
		printf("%-9s %.*s  (%zu file%s)\n", "changed", (int)fold->length, fold->path, fold->count,
		       plural(fold->count));
	fold->count = 0;
}

void print_changes(const struct comparison *comparison, bool (*wanted)(const struct change *change),
		   bool folds)
{
	struct fold fold = { 0 };

	for_each(change, comparison->changes) {
		if (change->is_implied || (wanted && !wanted(change)))
			continue;
		size_t length = folds && is_applicable(change) ? fold_length(change->path) : 0;

		if (fold.count > 0 && strncmp(change->path, fold.path, fold.length) != 0)
			end_fold(&fold);
		if (length > 0)
			fold = (struct fold){ change->path, length, fold.count + 1 };
		else
			print_change(change);
	}
	end_fold(&fold);
}

/* The code wrote this, and must not be able to hide a line from whoever reviews it. */
static void print_for_terminal(const char *text)
{
	scoped_arena struct arena arena = { 0 };

	while (*text) {
		const char *piece = text_before(&arena, text, "\t\n");

		fputs(printable(&arena, piece), stdout);
		text += strlen(piece);
		if (*text)
			putchar(*text++);
	}
}

int print_patch(const struct comparison *comparison, struct error *err)
{
	for_each(change, comparison->changes) {
		scoped_buffer struct buffer patch = { 0 };

		if (patch_add(comparison, change, &patch, err) < 0)
			return -1;
		if (patch.data && isatty(STDOUT_FILENO))
			print_for_terminal(patch.data);
		else if (patch.data)
			fputs(patch.data, stdout);
	}
	return 0;
}
