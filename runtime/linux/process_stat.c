#include "linux/process_stat.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

/* proc(5) numbers the fields from 1, and the state is the first after the name. */
#define FIELD_NUMBER(number) ((number)-3)

bool parse_process_stat(const char *text, struct process_stat *stat)
{
	scoped_arena struct arena arena = { 0 };
	/* A process chooses its own name, which may hold spaces and parentheses. */
	const char *after_name = strrchr(text, ')');
	struct strings fields = split(&arena, after_name ? after_name + 1 : "", " \n");

	if (fields.count <= FIELD_NUMBER(52))
		return false;
	stat->state = fields.items[0][0];
	return parse_unsigned(fields.items[FIELD_NUMBER(4)], &stat->parent) &&
	       parse_unsigned(fields.items[FIELD_NUMBER(22)], &stat->start_time) &&
	       parse_unsigned(fields.items[FIELD_NUMBER(52)], &stat->wait_status);
}

int read_process_stat(uint32_t pid, struct process_stat *stat)
{
	scoped_mem char *path = xformat("/proc/%u/stat", pid);
	scoped_buffer struct buffer text = { 0 };

	if (read_file(AT_FDCWD, path, MIB, &text) < 0)
		return -1;
	errno = EINVAL;
	return parse_process_stat(text.data, stat) ? 0 : -1;
}

bool has_ancestor_named(const char *start)
{
	struct process_stat stat = { .parent = (uint64_t)getppid() };

	while (stat.parent > 1) {
		scoped_mem char *path = xformat("/proc/%u/comm", (uint32_t)stat.parent);
		scoped_buffer struct buffer name = { 0 };

		if (read_file(AT_FDCWD, path, KIB, &name) == 0 && after_prefix(name.data, start))
			return true;
		if (read_process_stat((uint32_t)stat.parent, &stat) < 0)
			return false;
	}
	return false;
}
