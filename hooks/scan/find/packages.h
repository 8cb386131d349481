/* The files that say which packages a project depends on. Each is a source in the language SCAN_PACKAGES. */
#pragma once

#include "find/code.h"

struct package_list {
	const char *format;    /* OSV-Scanner's name for it, which is the usual name of the file */
	const char *ecosystem; /* OSV's name for the registry */
};

/* Ends with a NULL format. */
extern const struct package_list package_lists[];

bool is_package_list(const char *path);
const struct package_list *package_list_of(const struct source *source);
/* The line that first names the package, or else 1. */
uint32_t package_line(const struct source *source, const char *package);

/* In a file or a whole tree that a user named. */
void find_packages_below(struct code *code, const char *path);
/* In a command's working directory itself, and in the virtualenvs that it may use. */
void find_packages_for_command(struct code *code, const char *cwd, struct strings env);
