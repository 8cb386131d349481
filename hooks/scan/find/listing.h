/* What in a directory may be code. Data files are passed over by their names, and cost no steps. */
#pragma once

#include "find/code.h"

/* The paths of its directories and of the files that may be code, sorted. Each is read only once. */
struct strings code_list(struct code *code, const char *directory);
/* The files that may be code in a whole tree. */
struct strings code_list_tree(struct code *code, const char *directory);
/* Says whether this is the first time that the package in `directory` is taken as that language. */
bool code_takes_package(struct code *code, const char *directory, uint32_t language);
