/* Files and directories, by directory fd. Without an `err`, a function returns -1 and sets errno. */
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include "base/fd.h"

/* openat2(), close-on-exec, with `resolve` as its RESOLVE_* flags. */
int open_resolved(int dir_fd, const char *path, int flags, uint64_t resolve);
/* Opens `path` as if `root_fd` were the root: no symlink or ".." can leave it. */
int open_in_root(int root_fd, const char *path, int flags);
int open_directory(int dir_fd, const char *path);

int read_file(int dir_fd, const char *path, size_t limit, struct buffer *out);
/* The same, but "-" is standard input. */
int read_input(int dir_fd, const char *path, size_t limit, struct buffer *out);
/* For a file that someone else controls: a FIFO or a device fails with EINVAL, unopened. */
int read_regular_file_in_root(int root_fd, const char *path, size_t limit, struct buffer *out);
/* Fails if the file exists. */
int create_file(int dir_fd, const char *path, mode_t mode, const void *data, size_t length);
/* Readers see the old contents or the new, never a part. Writes to `temporary` first. */
int replace_file(int dir_fd, const char *path, const char *temporary, mode_t mode, const void *data,
		 size_t length);
/* The same for someone's own file, which a crash or a kill must neither damage nor leave litter beside. */
int publish_file(int dir_fd, const char *name, const char *temporary, mode_t mode, const void *data,
		 size_t length);
bool file_exists(int dir_fd, const char *path);
bool same_file(int a_fd, int b_fd);
bool is_mount_point(int fd);
bool is_on_filesystem(int fd, unsigned long magic);

/* The names in a directory, sorted, without "." and "..". `type` is a DT_* value, or DT_UNKNOWN for all. */
int list_directory(struct arena *arena, int dir_fd, unsigned char type, struct strings *names);
/* The paths that match a shell pattern, sorted. */
struct strings find_matches(struct arena *arena, const char *pattern);
/* Removes a file or a tree. Never follows a symlink or enters a mount. */
int remove_tree(int dir_fd, const char *name);
/* Like `mkdir -p`. */
int make_directories(const char *path, mode_t above_mode, mode_t mode);

/* Opens a directory that only we can change, making it and its parents first if `create` is set. */
int open_private_directory(const char *path, bool create, struct error *err);

/* `path`, from the working directory if it is relative. */
int absolute_path(struct arena *arena, const char **path, struct error *err);
/* With its symlinks followed, or as it is if that fails. */
const char *resolve_path(struct arena *arena, const char *path);
/* NULL unless it is a symlink. */
const char *read_link(struct arena *arena, const char *path);

/* How the kernel comes to an absolute path. No path here has a symlink before its last part. */
struct route {
	struct strings steps; /* each directory on the way, and the end */
	struct strings links;
	const char *end;
};

/* Goes on by the text alone where a part does not exist. */
struct route trace_path(struct arena *arena, const char *path);
