#include <stdlib.h>

#include "setup/registration.h"
#include "targets.h"

/* What an engine's edit accepts, it can read again, and a second edit changes nothing. */
static void engine_config(struct arena *arena, const char *text, size_t length)
{
	struct error err;

	for (const struct engine *const *engine = engines; *engine; engine++) {
		struct edit edit = { arena, "/a \"b\"/maisbx", text, .merged = { &text, 1, 1 } };

		if ((*engine)->add(&edit, &err) < 0)
			continue;
		const char *added = edit.text;

		if ((*engine)->add(&edit, &err) < 0 || !same(edit.text, added))
			abort();
		if ((*engine)->remove(&edit, &err) == 0 && same(edit.text, added))
			abort();
	}
}

// clang-format off
FUZZ_TARGETS(
	{ "engine_config", engine_config,
	  "version = 2 # c\r\nimports = ['a', [1979-05-27 07:32:00], ]\n[[a.b]]\nc = \"\"\"\n\\\"\"\"\"\n"
	  "[engine.runtimes]\n[crio.runtime]\nruntimes.maisbx = { runtime_path = '/maisbx' }\n"
	  "[plugins.\"io.containerd.grpc.v1.cri\".containerd.runtimes.runc]\noptions.SystemdCgroup = true" }
);
// clang-format on
