/* The local modules that a program can load. This errs towards too many: it reads names, and runs nothing. */
#pragma once

#include "find/code.h"
#include "find/words.h"

/* `directories` is the local part of Python's module path. */
void add_python_imports(struct code *code, const struct source *source, struct strings directories);
bool is_in_python_library(const char *name);
/* The module or package of that top-level name, with what it imports. Says whether there is one. */
bool add_python_module(struct code *code, const char *name, struct strings directories);

/* `directory` is where the source's relative names start. */
void add_node_imports(struct code *code, const struct source *source, const char *directory);
/* What require(name) would load, with what that requires. Says whether there is any. */
bool add_node_module(struct code *code, const char *name, const char *directory, enum role role);
