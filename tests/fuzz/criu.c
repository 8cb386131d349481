#include <stdlib.h>

#include "base/text.h"
#include "criu/wire.h"
#include "targets.h"

/* Whatever is found lies within the message, and what was written is found again. */
static void criu_message(struct arena *arena, const char *text, size_t length)
{
	scoped_buffer struct buffer written = { 0 };

	for (unsigned field = 1; field < 8; field++) {
		struct wire_value found = wire_find((struct wire_value){ length, text }, field);

		if (found.bytes &&
		    (found.bytes < text || found.number > (size_t)(text + length - found.bytes)))
			abort();
		wire_find(found, 1);
	}
	wire_add_text(&written, 63, text);
	wire_add_number(&written, 2, ~length);
	struct wire_value message = { written.length, written.data }, found = wire_find(message, 63);

	if (!same(arena_copy(arena, found.bytes, found.number), text) ||
	    wire_find(message, 2).number != ~length)
		abort();
}

FUZZ_TARGETS({ "criu_message", criu_message, "\x08\x06\x10\x01\x2a\x11\x0a\x0cpost-restore\x10\xb9\x60" });
