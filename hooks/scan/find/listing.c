#include "find/listing.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "base/set.h"

static bool has_code_name(const char *name)
{
	return language_of_name(name) || unscanned_language_of_name(name) || is_notebook_name(name) ||
	       ends_with(name, ".so") || ends_with(name, ".pyc") || ends_with(name, ".node");
}

/* Only on the host, where a link may be followed as it is. A `#!` line cannot start a plain data.txt. */
static bool is_script(int dir_fd, const char *name)
{
	struct stat info;
	char head[2];

	if (fstatat(dir_fd, name, &info, 0) < 0 || !S_ISREG(info.st_mode) ||
	    (strchr(name + 1, '.') && !(info.st_mode & 0111)))
		return false;
	scoped_fd int fd = openat(dir_fd, name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	return fd >= 0 && read(fd, head, sizeof(head)) == sizeof(head) &&
	       memcmp(head, "#!", sizeof(head)) == 0;
}

static bool is_directory(struct code *code, const char *directory, const struct dirent *entry)
{
	if (entry->d_type != DT_LNK && entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_DIR;
	scoped_mem char *path = xformat("%s/%s", directory, entry->d_name);

	return S_ISDIR(code_mode(code, path));
}

static int compare_paths(const void *first, const void *second)
{
	return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void sort_paths(struct strings paths)
{
	if (paths.count > 1)
		qsort(paths.items, paths.count, sizeof(*paths.items), compare_paths);
}

/* Both lists may be the same. */
static void read_directory(struct code *code, const char *directory, struct strings *files,
			   struct strings *directories)
{
	scoped_fd int fd = open_in_root(code->root_fd, directory, O_RDONLY | O_DIRECTORY);
	DIR *stream = fd < 0 ? NULL : fdopendir(fd);
	const struct dirent *entry;

	if (stream)
		take_fd(&fd);
	while (stream && (errno = 0, entry = readdir(stream)) && code->steps < MAX_STEPS) {
		const char *name = entry->d_name;
		struct strings *list = NULL;

		if (is_directory(code, directory, entry))
			list = same(name, ".") || same(name, "..") ? NULL : directories;
		else if (has_code_name(name) || (code->is_on_host && is_script(dirfd(stream), name)))
			list = files;
		if (list && code_step(code))
			*list_add(code->arena, list) = path_join(code->arena, directory, name);
	}
	if (!stream || errno)
		code_skip(code, "%s is not a directory that can be read", directory);
	if (stream)
		closedir(stream);
}

struct strings code_list(struct code *code, const char *directory)
{
	struct listing listing = { directory };

	for_each(known, code->listings)
		if (same(known->directory, directory))
			return known->paths;
	read_directory(code, directory, &listing.paths, &listing.paths);
	sort_paths(listing.paths);
	*list_add(code->arena, &code->listings) = listing;
	return listing.paths;
}

struct strings code_list_tree(struct code *code, const char *directory)
{
	struct strings files = { 0 }, directories = { 0 };
	scoped_set struct set seen = { 0 };

	*list_add(code->arena, &directories) = directory;
	for (size_t next = 0; next < directories.count && code_step(code); next++) {
		const char *real = code_real_path(code, directories.items[next]);

		if (set_add(&seen, real))
			read_directory(code, real, &files, &directories);
	}
	sort_paths(files);
	return files;
}

bool code_takes_package(struct code *code, const char *directory, uint32_t language)
{
	size_t known = code->packages.count;

	add_once(code->arena, &code->packages, arena_format(code->arena, "%u%s", language, directory));
	return code->packages.count > known;
}
