#include "linux/process_stat.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

/* proc(5) numbers the fields from 1, and the state is the first after the name. */
#define STATE_FIELD 3
#define AT(member) offsetof(struct process_stat, member)
static const struct {
	size_t field, offset;
} stat_numbers[] = {
	{ 22, AT(start_time) },		{ 26, AT(layout.start_code) }, { 27, AT(layout.end_code) },
	{ 28, AT(layout.start_stack) }, { 45, AT(layout.start_data) }, { 46, AT(layout.end_data) },
	{ 47, AT(layout.start_brk) },	{ 48, AT(layout.arg_start) },  { 49, AT(layout.arg_end) },
	{ 50, AT(layout.env_start) },	{ 51, AT(layout.env_end) },    { 52, AT(wait_status) },
};

bool parse_process_stat(const char *text, struct process_stat *stat)
{
	scoped_arena struct arena arena = { 0 };
	/* A process chooses its own name, which may hold spaces and parentheses. */
	const char *after_name = strrchr(text, ')');
	struct strings fields = split(&arena, after_name ? after_name + 1 : "", " \n");
	struct process_stat parsed = { 0 };

	for_each_row(row, stat_numbers) {
		uint64_t number;

		if (row->field - STATE_FIELD >= fields.count ||
		    !parse_unsigned(fields.items[row->field - STATE_FIELD], &number))
			return false;
		memcpy((char *)&parsed + row->offset, &number, sizeof(number));
	}
	parsed.state = fields.items[0][0];
	*stat = parsed;
	return true;
}

int read_process_stat(uint32_t pid, struct process_stat *stat)
{
	scoped_mem char *path = pid ? xformat("/proc/%u/stat", pid) : xformat("/proc/self/stat");
	scoped_buffer struct buffer text = { 0 };

	if (read_file(AT_FDCWD, path, MIB, &text) < 0)
		return -1;
	errno = EINVAL;
	return parse_process_stat(text.data, stat) ? 0 : -1;
}

int process_own_layout(struct prctl_mm_map *layout)
{
	struct process_stat stat;

	if (read_process_stat(0, &stat) < 0)
		return -1;
	*layout = stat.layout;
	/* Last, as reading the file may have moved it. */
	layout->brk = (uintptr_t)sbrk(0);
	return 0;
}
