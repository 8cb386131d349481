/* Turns what `sandbox` was asked into a config and a root filesystem, for the same path that engines use. */
#pragma once

#include <sys/stat.h>

#include "base/schema.h"
#include "sandbox/machine.h"
#include "sandbox/snippet.h"

#define WORK_DIRECTORY "/work"
/* In the container's directory, a link to what is mounted on /etc. */
#define ETC_SOURCE "etc"

struct sandbox_request {
	struct snippet_request snippet;
	struct strings env, read_only, writable;
	const char *rootfs, *out;
	struct limits limits;
	/* A scanner gets only what it needs. Any other program gets a whole machine. */
	enum maker maker;
	enum isolation_kind isolation;
	bool captures_output;
};

enum entry_kind {
	ENTRY_DIRECTORY,
	ENTRY_FILE,
	ENTRY_PROGRAM,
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
	bool shares_work, has_own_directory;
	uint32_t host_id; /* of the sandbox's user, when that is not our own */
	enum {
		ETC_BARE,   /* only what `entries` has */
		ETC_CACHED, /* see etc.h */
		ETC_IN_ROOT /* the same, made anew to have room for a share */
	} etc;
	struct machine machine;
	struct {
		const char *path; /* on the host; NULL unless the script runs at its own path */
		struct stat info;
	} script;
	struct fds held; /* locks, and the like, that must last as long as the sandbox */
};

/* Makes nothing, but reserves the host's ids until bundle_close() or the end of this process. */
int bundle_plan(struct bundle *bundle, const struct sandbox_request *request, struct error *err);
void bundle_close(struct bundle *bundle);
#define scoped_bundle __attribute__((cleanup(bundle_close)))
/* Makes the root in `dir_fd`. `context` is the bundle. */
int bundle_populate(int dir_fd, void *context, struct error *err);
/* The last steps, for a whole machine whose first process `pid` waits to start. */
int bundle_finish(struct bundle *bundle, const struct container *c, pid_t pid, struct error *err);
