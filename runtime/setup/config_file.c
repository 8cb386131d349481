#include "setup/config_file.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

#define MAX_BYTES (4 * MIB)

int config_file_read(struct arena *arena, const char *path, struct config_file *file, struct error *err)
{
	scoped_mem char *real = realpath(path, NULL);
	scoped_buffer struct buffer text = { 0 };

	*file = (struct config_file){ .path = real ? arena_format(arena, "%s", real) : path };
	if (!real && errno == ENOENT) {
		file->info = (struct stat){ .st_mode = 0644, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1 };
		return file_exists(AT_FDCWD, path) ? fail(err, "%s is a link to nothing", path) : 0;
	}
	if (stat(path, &file->info) == 0 && !S_ISREG(file->info.st_mode))
		return fail(err, "%s is not a regular file", path);
	if (read_file(AT_FDCWD, path, MAX_BYTES, &text) < 0)
		return fail_errno(err, "read %s", path);
	file->text = text.length ? arena_copy(arena, text.data, text.length) : "";
	if (strlen(file->text) != text.length)
		return fail(err, "%s has NUL bytes, as UTF-16 does: save it as UTF-8", path);
	return 0;
}

static int make_directory(struct arena *arena, const char *path)
{
	if (file_exists(AT_FDCWD, path))
		return 0;
	/* Whatever the umask: an ordinary user's engine reads the system's files too. */
	if (make_directory(arena, path_parent(arena, path)) < 0 || mkdir(path, 0755) < 0)
		return -1;
	return chmod(path, 0755);
}

int config_file_write(struct arena *arena, const struct config_file *file, const char *text,
		      struct error *err)
{
	const char *directory = path_parent(arena, file->path);
	char *temporary = arena_format(arena, "%s/.maisbx.XXXXXX", directory);
	scoped_fd int fd = make_directory(arena, directory) < 0 ? -1 : mkostemp(temporary, O_CLOEXEC);

	if (fd >= 0 && write_all(fd, text, strlen(text)) == 0 &&
	    fchown(fd, file->info.st_uid, file->info.st_gid) == 0 &&
	    fchmod(fd, file->info.st_mode & ACCESSPERMS) == 0 && fsync(fd) == 0 &&
	    rename(temporary, file->path) == 0)
		return 0;
	fail_errno(err, "write %s", file->path);
	if (fd >= 0)
		unlink(temporary);
	return -1;
}

int config_file_remove(const struct config_file *file, struct error *err)
{
	return !file->text || unlink(file->path) == 0 ? 0 : fail_errno(err, "remove %s", file->path);
}

const char *config_backup_path(struct arena *arena, const char *path)
{
	const char *directory = path_parent(arena, path);

	/* CRI-O reads every file in its drop-in directory, whatever the name. */
	if (ends_with(directory, ".conf.d"))
		directory = path_parent(arena, directory);
	return path_join(arena, directory, arena_format(arena, "%s.maisbx-backup", base_name(path)));
}
