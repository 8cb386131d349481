/* Turns what `sandbox` was asked into a config and a root filesystem, for the same path that engines use. */
#pragma once

#include <sys/stat.h>

#include "base/schema.h"
#include "root/host_root.h"
#include "sandbox/machine.h"
#include "sandbox/snippet.h"

struct sandbox_request {
	struct snippet_request snippet;
	struct strings env, read_only, writable, labels;
	const char *rootfs, *out;
	struct limits limits;
	/* A scanner gets only what it needs. Any other program gets a whole machine. */
	enum maker maker;
	enum isolation_kind isolation;
	bool captures_output;
};

/* Start with `.arena` and `.has_network`. */
struct bundle {
	struct arena *arena;
	bool has_network;
	struct json *config;
	struct host_root root;
	const char *interpreter; /* NULL for a command */
	const char *warning;
	bool shares_work, has_own_directory;
	struct machine machine;
	struct {
		const char *path; /* on the host; NULL unless the script runs at its own path */
		struct stat info;
	} script;
};

/* Makes nothing, but reserves the host's ids until bundle_close() or the end of this process. */
int bundle_plan(struct bundle *bundle, const struct sandbox_request *request, struct error *err);
void bundle_close(struct bundle *bundle);
#define scoped_bundle __attribute__((cleanup(bundle_close)))
/* The last steps, for a whole machine whose first process `pid` waits to start. */
int bundle_finish(struct bundle *bundle, const struct container *c, pid_t pid, struct error *err);
/* Adds to `env` what each `--env NAME[=VALUE]` asks for. */
int bundle_read_variables(struct arena *arena, struct strings given, struct strings *env, struct error *err);
