#include "sandbox/shares.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"

#define MAX_SIBLINGS 2000

static int read_share(struct arena *arena, struct share *share, struct error *err)
{
	const char *colon = strrchr(share->text, ':');
	bool names_destination = colon && colon[1] == '/';

	if (colon && !names_destination && !file_exists(AT_FDCWD, share->text))
		return fail(err, "DST must be an absolute path");
	share->source = names_destination ? arena_copy(arena, share->text, (size_t)(colon - share->text))
					  : share->text;
	if (is_empty(share->source))
		return fail(err, "SRC is empty");
	if (absolute_path(arena, &share->source, err) < 0)
		return -1;
	share->destination = path_normalise(arena, names_destination ? colon + 1 : share->source);
	return 0;
}

int share_blame(const struct share *share, struct error *err)
{
	static const char *const flags[] = { "--ro", "--rw", "--project" };

	return fail_while(err, "%s %s", flags[share->kind], share->text);
}

static int compare_destinations(const void *a, const void *b)
{
	return strcmp(((const struct share *)a)->destination, ((const struct share *)b)->destination);
}

int shares_read(struct arena *arena, struct strings read_only, struct strings writable, struct shares *shares,
		struct error *err)
{
	for_each(text, read_only)
		*list_add(arena, shares) = (struct share){ .text = *text };
	for_each(text, writable)
		*list_add(arena, shares) = (struct share){ .text = *text, .kind = SHARE_WRITABLE };
	for_each(share, *shares)
		if (!share->source && read_share(arena, share, err) < 0)
			return share_blame(share, err);
	/* Or a parent would cover a share inside it, and undo its being read-only. */
	if (shares->count > 1)
		qsort(shares->items, shares->count, sizeof(*shares->items), compare_destinations);
	for_each(share, *shares)
		if (share > shares->items && same(share->destination, share[-1].destination))
			return fail(err, "two shares go to %s", share->destination);
	return 0;
}

const struct share *share_at(struct shares shares, const char *place)
{
	const struct share *found = NULL;

	for_each(share, shares)
		if (path_is_within(place, share->destination))
			found = share;
	return found;
}

const char *shares_place_of(struct arena *arena, struct shares shares, const char *path)
{
	const char *found = NULL;

	for_each(share, shares) {
		const char *source = resolve_path(arena, share->source);

		if (!path_is_within(path, source))
			continue;
		const char *place = arena_format(arena, "%s%s", share->destination, path + strlen(source));

		if (share_at(shares, place) == share && (!found || same(place, path)))
			found = place;
	}
	return found;
}

struct pairs shares_find_siblings(struct arena *arena, struct shares shares, const char *file)
{
	const char *directory = resolve_path(arena, path_beside(arena, file, "."));
	const char *inside = shares_place_of(arena, shares, directory);
	scoped_fd int fd = inside ? open_directory(AT_FDCWD, directory) : -1;
	struct strings names = { 0 };
	struct pairs siblings = { 0 };

	if (fd < 0 || list_directory(arena, fd, DT_UNKNOWN, &names) < 0 || names.count > MAX_SIBLINGS)
		return siblings;
	for_each(name, names)
		if (!same(*name, base_name(file)))
			*list_add(arena, &siblings) = (struct pair){ *name, path_join(arena, inside, *name) };
	return siblings;
}
