/* A configuration file that is somebody else's: it keeps its owner, its mode and any symlink to it. */
#pragma once

#include <sys/stat.h>

#include "base/memory.h"

struct config_file {
	const char *path; /* with symlinks resolved */
	const char *text; /* NULL when there is no such file */
	struct stat info;
};

int config_file_read(struct arena *arena, const char *path, struct config_file *file, struct error *err);
/* All or nothing, and on disk when this returns. Makes the directory if need be. */
int config_file_write(struct arena *arena, const struct config_file *file, const char *text,
		      struct error *err);
int config_file_remove(const struct config_file *file, struct error *err);
const char *config_backup_path(struct arena *arena, const char *path);
