#include <assert.h>

#include "base/path.h"
#include "root/crypto_settings.h"
#include "root/etc.h"
#include "sandbox/host_ids.h"
#include "sandbox/machine.h"
#include "sandbox/python.h"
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

static void etc_files(struct arena *arena, const char *text, size_t length)
{
	struct pairs files = etc_read_checksums(arena, text);
	const char *home = python_read_setting(arena, text, "home");

	for_each(file, files)
		assert(path_is_within(path_normalise(arena, file->key), "/etc"));
	assert(!home || !strchr(home, '\n'));
	for (const struct crypto_file *file = crypto_files; file->pattern; file++) {
		scoped_buffer struct buffer kept = { 0 };

		crypto_settings_filter(file, arena_format(arena, "%s\n\npassword = \\\n\x01hidden", text),
				       &kept);
		assert(!kept.data || strstr(text, "\x01hidden") || !strstr(kept.data, "\x01hidden"));
	}
}

static void proc_files(struct arena *arena, const char *text, size_t length)
{
	struct machine machine = { .cpus = { (unsigned[]){ 1, 40 }, 2 } };
	scoped_buffer struct buffer out = { 0 };

	machine_print_stat(&machine, text, &out);
	assert(after_prefix(out.data, "cpu  ") && !strstr(out.data, "\ncpu0 "));
	machine_print_cpuinfo(&machine, text, &out);
}

// clang-format off
FUZZ_TARGETS(
	{ "etc_files", etc_files,
	  " /etc/a 0123456789abcdef0123456789abcdef obsolete\n0123456789abcdef0123456789abcdef  /etc/b\n"
	  "home = /usr/bin\r\n[ a ]\nGroups = a, \\\n b # c" },
	{ "proc_files", proc_files, "processor\t: 0\nflags\t\t: a\n\ncpu  3 4\ncpu0 1 2\ncpu1 2 2\nintr 5 1\nbtime 9" },
	{ "account_files", account_files,
	  "a:x:1879113728:1879179264::/:/bin/sh\r\nb:1879048191:65538\npasswd: files [SUCCESS=merge] systemd # ldap" }
);
// clang-format on
