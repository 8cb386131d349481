#include <assert.h>

#include "sandbox/host_ids.h"
#include "targets.h"

/* A further line frees no range, and takes its own. */
static void account_files(struct arena *arena, const char *text, size_t length)
{
	bool before[HOST_ID_RANGES] = { false }, after[HOST_ID_RANGES] = { false };

	host_ids_mark(text, length % 2, before);
	host_ids_mark(arena_format(arena, "%s\na:%u:%u", text, FIRST_HOST_ID, FIRST_HOST_ID), length % 2,
		      after);
	assert(after[0]);
	for (size_t range = 0; range < HOST_ID_RANGES; range++)
		assert(after[range] || !before[range]);
	host_ids_have_directory(arena, text);
	assert(host_ids_have_directory(arena, arena_format(arena, "%s\ngroup: sss", text)));
}

// clang-format off
FUZZ_TARGETS(
	{ "account_files", account_files,
	  "a:x:1879113728:1879179264::/:/bin/sh\r\nb:1879048191:65538\npasswd: files [SUCCESS=merge] systemd # ldap" }
);
// clang-format on
