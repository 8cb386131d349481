#include "audit/segments.h"

#include <inttypes.h>

#include "audit/record.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"

#define SUFFIX ".jsonl"

const char *segment_name(struct arena *arena, uint64_t first_seq)
{
	return arena_format(arena, "%012" PRIu64 SUFFIX, first_seq);
}

int segments_list(struct arena *arena, int dir_fd, struct strings *names, struct error *err)
{
	struct strings files = { 0 };

	if (list_directory(arena, dir_fd, DT_UNKNOWN, &files) < 0)
		return fail_errno(err, "list the log's files");
	for_each(file, files)
		if (ends_with(*file, SUFFIX))
			*list_add(arena, names) = *file;
	return 0;
}

int segments_lock(int dir_fd, int operation, struct error *err)
{
	/* A new open of the directory: an inherited one would share its lock with our parent. */
	scoped_fd int fd = open_directory(dir_fd, ".");

	/* Bounded, so that a stopped writer cannot hang every `delete`. */
	if (fd < 0 || lock_file(fd, operation, now_ms() + 10 * SECOND_MS) < 0)
		return fail_errno(err, "lock the log");
	return take_fd(&fd);
}

static int read_segment(int dir_fd, const char *name, off_t size, line_visitor *visit, void *context,
			struct error *err)
{
	scoped_fd int fd = openat(dir_fd, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	scoped_buffer struct buffer pending = { 0 };
	struct log_line line = { .segment = name, .is_whole = true };
	char chunk[65536];

	while (size > 0 && pending.length <= MAX_RECORD_BYTES) {
		ssize_t count =
			fd < 0 ? -1
			       : read(fd, chunk, size < (off_t)sizeof(chunk) ? (size_t)size : sizeof(chunk));
		const char *rest = chunk, *newline;

		if (count < 0)
			return fail_errno(err, "read %s", name);
		size = count == 0 ? 0 : size - count;
		for (; (newline = memchr(rest, '\n', (size_t)(chunk + count - rest))); rest = newline + 1) {
			buffer_add(&pending, rest, (size_t)(newline - rest));
			line.number++;
			line.text = pending.data;
			line.length = pending.length;
			if (visit(&line, context, err) < 0)
				return -1;
			pending.length = 0;
		}
		buffer_add(&pending, rest, (size_t)(chunk + count - rest));
	}
	line = (struct log_line){ name, line.number + 1, pending.data, pending.length, false };
	return pending.length > 0 ? visit(&line, context, err) : 0;
}

int segments_read(int dir_fd, line_visitor *visit, void *context, struct error *err)
{
	scoped_arena struct arena arena = { 0 };
	scoped_fd int lock_fd = segments_lock(dir_fd, LOCK_SH, err);
	struct LIST(off_t) sizes = { 0 };
	struct strings names = { 0 };
	struct stat info;

	/* With the sizes taken under the lock, a record being written is not taken for a torn one. */
	if (lock_fd < 0 || segments_list(&arena, dir_fd, &names, err) < 0)
		return -1;
	for_each(name, names) {
		if (fstatat(dir_fd, *name, &info, 0) < 0)
			return fail_errno(err, "stat %s", *name);
		*list_add(&arena, &sizes) = info.st_size;
	}
	release_fd(&lock_fd);
	for (size_t i = 0; i < sizes.count; i++)
		if (read_segment(dir_fd, names.items[i], sizes.items[i], visit, context, err) < 0)
			return -1;
	return 0;
}
