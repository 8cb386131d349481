#include "project/project.h"

#include "base/path.h"
#include "base/utf8.h"
#include "project/apply.h"
#include "project/discard.h"
#include "root/stored.h"
#include "store/settle.h"

static const char *how_to_go_on(const struct store *store)
{
	return arena_format(store->arena, "see `maisbx session diff %s`, and then `apply` or `discard`",
			    store->record.id);
}

/* The first of them, and how many more. */
static const char *name_some(const struct comparison *c, bool (*wanted)(const struct change *change))
{
	struct arena *arena = c->store->arena;
	size_t count = count_changes(c, wanted);

	for_each(change, c->changes) {
		if (change->is_implied || !wanted(change))
			continue;
		const char *text = printable(arena, change_path(arena, change));

		text = change->left_out ? arena_format(arena, "%s (%s)", text, change->left_out) : text;
		return count == 1 ? text : arena_format(arena, "%s and %zu more", text, count - 1);
	}
	return NULL;
}

static int apply_all(struct container *c, struct comparison *comparison, struct project_result *result,
		     struct error *err)
{
	const char *next = how_to_go_on(comparison->store);

	if (apply_changes(c, comparison, err) < 0)
		return fail_while(err, "the changes are kept as %s", c->state.id);
	const char *conflicts = name_some(comparison, is_conflict),
		   *left_out = name_some(comparison, is_left_out);

	if (conflicts)
		return fail(err, "--apply left out %s, which changed on the host too: %s", conflicts, next);
	if (left_out)
		result->note = arena_format(c->arena, "--apply left out %s: %s", left_out, next);
	return 0;
}

int project_finish(struct container *c, struct store *store, enum fate fate, struct project_result *result,
		   struct error *err)
{
	scoped_comparison struct comparison comparison = comparison_new(store);
	int reviewed = review(&comparison, &(struct review_request){ 0 }, err);
	size_t count = count_changes(&comparison, NULL);

	if (reviewed == 0 && fate == CHANGES_APPLY)
		reviewed = apply_all(c, &comparison, result, err);
	result->list = changes_to_json(&comparison, NULL);
	if (count > 0 && fate == CHANGES_KEEP)
		result->note = arena_format(c->arena, "nothing was applied, as the code did not finish: %s",
					    how_to_go_on(store));
	if (count > 0 && fate == CHANGES_DROP)
		result->note =
			arena_format(c->arena, "dropped %zu change%s to the project, as there was no --apply",
				     count, plural(count));
	return fate == CHANGES_DROP && store_remove(store, err) < 0 ? -1 : reviewed;
}

static bool open_project(const char *path, struct store *store)
{
	return path && store_open(store, path, &(struct error){ 0 }) == 0 && store->record.project;
}

const char *project_of(const struct container *c)
{
	scoped_store struct store store = store_new(c->arena);

	return open_project(stored_path(c), &store) ? store.record.project : NULL;
}

int project_before_command(const struct container *c, struct error *err)
{
	const char *project = project_of(c);

	return project ? refresh_view(c, project, err) : 0;
}

struct project_result project_after_command(const struct container *c)
{
	scoped_store struct store store = store_new(c->arena);
	scoped_comparison struct comparison comparison = comparison_new(&store);
	struct error err;

	if (!open_project(stored_path(c), &store))
		return (struct project_result){ 0 };
	if (review(&comparison, &(struct review_request){ 0 }, &err) < 0)
		return (struct project_result){ .note = arena_format(c->arena, "%s", err.text) };
	return (struct project_result){ changes_to_json(&comparison, NULL) };
}

struct kept_projects project_list_kept(struct arena *arena)
{
	struct kept_projects kept = { 0 };

	store_settle_orphans();
	struct strings paths = store_list(arena);

	for_each(path, paths) {
		scoped_store struct store store = store_new(arena);

		if (open_project(*path, &store) && store_is_kept(&store))
			*list_add(arena, &kept) = store.record;
	}
	return kept;
}

const char *project_kept_note(struct arena *arena, const char *store_path)
{
	scoped_store struct store store = store_new(arena);

	if (!open_project(store_path, &store) || !store_is_kept(&store))
		return NULL;
	return arena_format(arena, "its changes to %s are kept: %s", store.record.project,
			    how_to_go_on(&store));
}

/* An open session has the name before any that are closed. */
static int find_by_name(const struct settings *settings, struct arena *arena, struct strings paths,
			const char *name, const char **found, struct error *err)
{
	struct strings closed = { 0 };

	for_each(path, paths) {
		scoped_store struct store store = store_new(arena);

		if (!open_project(*path, &store) || !same(store.record.name, name))
			continue;
		if (store_is_kept(&store)) {
			*list_add(arena, &closed) = store.record.id;
			*found = *path;
		} else if (same(path_parent(arena, store.record.container), settings->root)) {
			*found = *path;
			return 0;
		}
	}
	return closed.count > 1 ? fail(err, "several closed sessions were named %s: give one of %s", name,
				       join(arena, closed, ", "))
				: 0;
}

int project_find(const struct settings *settings, const char *wanted, struct store *store, struct error *err)
{
	scoped_container struct container c = container_new(store->arena, settings);
	const char *found = NULL;

	if (container_check_id(wanted, err) < 0)
		return -1;
	if (container_open(&c, wanted, err) == 0) {
		found = stored_path(&c);
	} else {
		store_settle_orphans();
		struct strings paths = store_list(store->arena);

		for_each(path, paths)
			if (same(base_name(*path), wanted))
				found = *path;
		if (!found && find_by_name(settings, store->arena, paths, wanted, &found, err) < 0)
			return -1;
	}
	if (found && store_open(store, found, err) < 0)
		return -1;
	if (!store->record.project)
		return fail(
			err,
			"%s is no session with a --project, and left no changes: see `maisbx session list`",
			wanted);
	return 0;
}
