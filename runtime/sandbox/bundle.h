/* Turns what `sandbox` was asked into a config and a root filesystem, for the same path that engines use. */
#pragma once

#include "base/schema.h"
#include "sandbox/snippet.h"

#define WORK_DIRECTORY "/work"

struct sandbox_request {
	struct snippet_request snippet;
	struct strings env, read_only, writable;
	const char *rootfs;
	uint32_t uses_gvisor;
};

enum entry_kind {
	ENTRY_DIRECTORY,
	ENTRY_FILE,
	ENTRY_LINK
};

/* The root holds only mount points, links and a few small files. */
struct root_entry {
	enum entry_kind kind;
	const char *path, *text;
	size_t length;
};

/* Start with `.arena` and `.has_network`. */
struct bundle {
	struct arena *arena;
	bool has_network;
	struct json *config;
	struct LIST(struct root_entry) entries;
	const char *interpreter; /* NULL for a command */
	const char *warning;
	bool shares_work;
	uint32_t host_id; /* of the sandbox's user, when that is not our own */
	int ids_fd;	  /* keeps `host_id` from other sandboxes */
};

/* Makes nothing, but reserves the host's ids until bundle_close() or the end of this process. */
int bundle_plan(struct bundle *bundle, const struct sandbox_request *request, struct error *err);
void bundle_close(struct bundle *bundle);
#define scoped_bundle __attribute__((cleanup(bundle_close)))
/* Makes the root in `dir_fd`. `context` is the bundle. */
int bundle_populate(int dir_fd, void *context, struct error *err);
