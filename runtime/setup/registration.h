/* Registering with an engine: working out the change to its file, and then making it. */
#pragma once

#include "setup/config_file.h"
#include "setup/engine.h"

/* Ends with NULL. */
extern const struct engine *const engines[];

struct registration {
	struct config_file file, backup;
	const char *text; /* what the file should hold; NULL for no file */
	bool restores;	  /* that is the backup, which then has no more use */
	struct strings notes;
};

/* `name` below /etc, or below an ordinary user's configuration directory. NULL for a user with no home. */
const char *config_path(struct arena *arena, const char *name, bool of_user);

/* Only reads. */
int registration_plan(struct arena *arena, const struct engine *engine, const char *path, const char *program,
		      bool undo, struct registration *plan, struct error *err);
bool registration_changes(const struct registration *plan);
int registration_apply(struct arena *arena, const struct registration *plan, struct error *err);
