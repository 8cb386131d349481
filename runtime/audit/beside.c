#include "audit/beside.h"

#include <stdlib.h>

#include "audit/code.h"
#include "base/hex.h"

#define CHECKED_SLOTS 16384

void beside_free(struct beside *beside)
{
	arena_free(&beside->arena);
	free(beside->checked);
}

void beside_begin_segment(struct beside *beside, const struct segment *segment)
{
	arena_free(&beside->arena);
	beside->index = index_load(&beside->arena, beside->dir_fd, segment);
}

static int check_copy(struct beside *beside, const char *name, struct error *err)
{
	scoped_buffer struct buffer text = { 0 };
	struct hash hash = { 0 };

	if (!beside->checked && !(beside->checked = calloc(CHECKED_SLOTS, sizeof(hash))))
		out_of_memory();
	bool is_hash = hex_decode(name, hash.bytes, sizeof(hash.bytes));
	struct hash *slot = &beside->checked[(hash.bytes[0] << 8 | hash.bytes[1]) % CHECKED_SLOTS];

	if (is_hash && memcmp(slot, &hash, sizeof(hash)) == 0)
		return 0;
	if (code_load(beside->dir_fd, name, &text, err) < 0)
		return -1;
	*slot = hash;
	return 0;
}

int beside_check(struct beside *beside, const struct record *record, const struct log_line *line,
		 struct error *err)
{
	const struct json *code = beside->skips_code ? NULL : json_get(record->fields, "code");

	if (!index_leads_to(&beside->index, record, line->offset))
		return fail(err, "its segment's index hides it from `audit show`: remove that " INDEX_SUFFIX
				 " file");
	json_for_each(file, code) {
		const char *name = json_get_string(file, "kept");

		if (name && check_copy(beside, name, err) < 0)
			return -1;
	}
	return 0;
}
