#include "audit/segments.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#define SUFFIX ".jsonl"
#define CLOSED_LOCK_FILE "closed.lock"
#define CLOSED_PATIENCE_MS (2 * MINUTE_MS)

const char *segment_name(struct arena *arena, uint64_t first_seq)
{
	return arena_format(arena, "%012" PRIu64 SUFFIX, first_seq);
}

bool is_segment_file(const char *name)
{
	return ends_with(name, SUFFIX) || ends_with(name, SUFFIX GZIP_SUFFIX);
}

int segments_list(struct arena *arena, int dir_fd, struct segments *segments, struct error *err)
{
	struct strings files = { 0 };
	const char *previous = NULL;

	if (list_directory(arena, dir_fd, DT_UNKNOWN, &files) < 0)
		return fail_errno(err, "list the log's files");
	for_each(file, files) {
		struct segment segment = { .is_compressed = ends_with(*file, SUFFIX GZIP_SUFFIX) };
		struct stat info;

		segment.name = arena_copy(arena, *file,
					  strlen(*file) - (segment.is_compressed ? strlen(GZIP_SUFFIX) : 0));
		if (!is_segment_file(*file) || same(segment.name, previous))
			continue;
		if (fstatat(dir_fd, *file, &info, 0) < 0)
			return fail_errno(err, "stat %s", *file);
		if (S_ISDIR(info.st_mode))
			continue;
		segment.size = info.st_size;
		parse_unsigned(arena_copy(arena, *file, strlen(segment.name) - strlen(SUFFIX)),
			       &segment.first_seq);
		*list_add(arena, segments) = segment;
		previous = segment.name;
	}
	return 0;
}

int segments_snapshot(struct arena *arena, int dir_fd, struct segments *segments, struct error *err)
{
	scoped_fd int lock_fd = segments_lock(dir_fd, LOCK_SH, LOCK_PATIENCE_MS, err);

	return lock_fd < 0 ? -1 : segments_list(arena, dir_fd, segments, err);
}

int segments_remove(int dir_fd, const char *name, struct error *err)
{
	/* Its blocks are freed when this is closed, after the lock is. */
	scoped_fd int held_fd = openat(dir_fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	scoped_fd int lock_fd = segments_lock(dir_fd, LOCK_EX, LOCK_PATIENCE_MS, err);

	if (lock_fd < 0)
		return -1;
	return held_fd < 0 || unlinkat(dir_fd, name, 0) < 0 ? fail_errno(err, "remove %s", name) : 0;
}

int segments_lock(int dir_fd, int operation, uint64_t patience_ms, struct error *err)
{
	/* A new open of the directory: an inherited one would share its lock with our parent. */
	scoped_fd int fd = open_directory(dir_fd, ".");

	if (fd >= 0 && lock_file(fd, operation, now_ms() + patience_ms) == 0)
		return take_fd(&fd);
	return fail_errno(err, errno == EWOULDBLOCK ? "another process keeps it locked" : "lock the log");
}

int segments_lock_closed(int dir_fd, int operation, int *fd, struct error *err)
{
	int flags = operation == LOCK_EX ? O_RDWR | O_CREAT : O_RDONLY;

	*fd = openat(dir_fd, CLOSED_LOCK_FILE, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	/* A reader may have been given a copy of the segments alone. */
	if (*fd < 0 && operation == LOCK_SH)
		return 0;
	if (*fd < 0 || lock_file(*fd, operation, now_ms() + CLOSED_PATIENCE_MS) < 0)
		return fail_errno(err, "lock the closed segments");
	return 0;
}

int draft_open(int dir_fd, const char *draft, mode_t mode)
{
	/* A writer that was killed can have left one. */
	unlinkat(dir_fd, draft, 0);
	return openat(dir_fd, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

int draft_commit(int dir_fd, int fd, const char *draft, const char *name)
{
	return fsync(fd) < 0 || renameat(dir_fd, draft, dir_fd, name) < 0 ? -1 : fsync(dir_fd);
}

int store_durably(int dir_fd, const char *name, mode_t mode, const void *data, size_t length,
		  struct error *err)
{
	scoped_mem char *draft = xformat("%s.new", name);
	scoped_fd int fd = draft_open(dir_fd, draft, mode);

	if (fd >= 0 && write_all(fd, data, length) == 0 && draft_commit(dir_fd, fd, draft, name) == 0)
		return 0;
	fail_errno(err, "write %s", name);
	unlinkat(dir_fd, draft, 0);
	return -1;
}
