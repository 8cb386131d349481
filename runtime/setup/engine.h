/* What registering with each engine means, as pure edits to the text of its configuration. */
#pragma once

#include "base/text.h"

/* What users pass to `--runtime`, and the handler of the RuntimeClass. */
#define RUNTIME_NAME "maisbx"

struct edit {
	struct arena *arena;
	const char *program;
	const char *text;      /* stays as it is when there is nothing to do */
	struct strings notes;  /* what else the user should know */
	struct strings merged; /* the texts of all the files that the engine reads with it, in order */
};

struct engine {
	const char *name;
	const char *file;  /* below /etc, or an ordinary user's configuration directory */
	const char *empty; /* what a missing file stands for */
	int (*add)(struct edit *edit, struct error *err);
	int (*remove)(struct edit *edit, struct error *err);
	const char *reload; /* arguments for systemctl; NULL if it has no daemon */
	const char *usage;
	bool needs_root, starts_no_containers;
	/* For one whose file can import others: see containerd_files.h. */
	int (*choose_file)(struct arena *arena, const char **path, struct strings *texts, struct error *err);
	bool (*confirms)(struct arena *arena, const char *path, struct error *err);
};

extern const struct engine apparmor_engine, containerd_engine, crio_engine, docker_engine, podman_engine;

/* Whether a path that is already registered gives way to ours. */
bool edit_replaces(struct edit *edit, const char *path);
int refuse_to_remove_default(const char *key, struct error *err);
