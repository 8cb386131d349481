#include "root/setid_files.h"

#include <fts.h>
#include <sys/stat.h>

#include "base/path.h"

#define MAX_FILES 1000000

static bool is_written_as_root(const struct mount *mount)
{
	struct stat info;

	return mount_binds(mount) && mount->uid_mappings.count > 0 && !mount_is_read_only(mount) &&
	       stat(mount->source, &info) == 0 && info.st_uid == 0;
}

static int protect_in(struct container *c, const struct mount *mount, FTS *tree, struct error *err)
{
	size_t count = 0, top_length = 0;

	for (const FTSENT *file; (file = fts_read(tree));) {
		if (file->fts_level == FTS_ROOTLEVEL)
			top_length = file->fts_pathlen;
		if (file->fts_info != FTS_DP && ++count > MAX_FILES)
			return fail(err,
				    "it has over %d files: mount it read-only, mount a part of it, "
				    "or give it an owner other than root",
				    MAX_FILES);
		if ((file->fts_info == FTS_ERR || file->fts_info == FTS_DNR || file->fts_info == FTS_NS) &&
		    (errno = file->fts_errno) != ENOENT)
			return fail_errno(err, "%s", file->fts_path);
		if (file->fts_info == FTS_F && (file->fts_statp->st_mode & (S_ISUID | S_ISGID)))
			*list_add(c->arena, &c->spec->os.readonly_paths) = arena_format(
				c->arena, "%s%s", mount->destination, file->fts_path + top_length);
	}
	return errno ? fail_errno(err, "list it") : 0;
}

int setid_files_protect(struct container *c, struct strings *notices, struct error *err)
{
	for_each(mount, c->spec->mounts) {
		if (!confines_code(c) || !is_written_as_root(mount))
			continue;
		char *const tops[] = { (char *)path_normalise(c->arena, mount->source), NULL };
		FTS *tree = fts_open(tops, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
		int protected = tree ? protect_in(c, mount, tree, err) : fail_errno(err, "open it");

		if (tree)
			fts_close(tree);
		if (protected < 0)
			return fail_while(err, "look for set-ID programs in %s", mount->source);
	}
	return 0;
}
