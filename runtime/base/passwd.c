#include "base/passwd.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"

enum {
	NAME,
	PASSWORD,
	UID,
	GID,
	COMMENT,
	HOME,
	FIELDS
};

struct account passwd_find(struct arena *arena, const char *text, uid_t uid)
{
	for (char *rest = arena_format(arena, "%s", text); rest;) {
		char *line = strsep(&rest, "\r\n");
		const char *fields[FIELDS];
		uint64_t line_uid;

		for (int i = 0; i < FIELDS; i++)
			fields[i] = strsep(&line, ":");
		if (fields[HOME] && fields[NAME][0] != '#' && parse_unsigned(fields[UID], &line_uid) &&
		    line_uid == uid)
			return (struct account){ .name = fields[NAME], .home = fields[HOME] };
	}
	return (struct account){ 0 };
}

struct account passwd_lookup(struct arena *arena, uid_t uid)
{
	scoped_fd int root_fd = open("/", O_PATH | O_CLOEXEC);
	scoped_buffer struct buffer file = { 0 };

	if (read_regular_file_in_root(root_fd, "/etc/passwd", 4 * MIB, &file) < 0)
		return (struct account){ 0 };
	return passwd_find(arena, file.data, uid);
}
