#include "find/document.h"

#include "base/file.h"
#include "base/utf8.h"

void document_note_too_large(struct code *code, const char *name, size_t max_bytes)
{
	const char *sentence =
		arena_format(code->arena, "%s is larger than %s", name, format_size(code->arena, max_bytes));

	code_skip(code, "%s", sentence);
	if (!code->failure)
		code->failure = printable(code->arena, sentence);
}

bool document_read(struct code *code, const char *path, size_t max_bytes, struct buffer *text)
{
	errno = 0;
	if (code_head(code, path) && read_regular_file_in_root(code->root_fd, path, max_bytes, text) == 0)
		return true;
	if (errno == EFBIG)
		document_note_too_large(code, path, max_bytes);
	else
		code_skip(code, "%s is not a file that can be read", path);
	return false;
}
