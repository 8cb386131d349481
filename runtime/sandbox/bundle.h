/* Turns what `sandbox` was asked into a config and a root filesystem, for the same path that engines use. */
#pragma once

#include "sandbox/snippet.h"
#include "sandbox/workspace.h"

struct sandbox_request {
	struct snippet_request snippet;
	struct strings env, read_only, writable, labels;
	const char *rootfs, *out;
	struct workspace_request workspace;
	struct limits limits;
	/* A scanner gets only what it needs. Any other program gets a whole machine. */
	enum maker maker;
	enum isolation_kind isolation;
	bool captures_output, applies_changes;
};

/* Makes nothing, but reserves the host's ids until bundle_close() or the end of this process. */
int bundle_plan(struct bundle *bundle, const struct sandbox_request *request, struct error *err);
void bundle_close(struct bundle *bundle);
#define scoped_bundle __attribute__((cleanup(bundle_close)))
/* The last steps, for a whole machine whose first process `pid` waits to start. */
int bundle_finish(struct bundle *bundle, const struct container *c, pid_t pid, struct error *err);
/* Adds to `env` what each `--env NAME[=VALUE]` asks for. */
int bundle_read_variables(struct arena *arena, struct strings given, struct strings *env, struct error *err);
