/* The code cells of a Jupyter notebook. */
#pragma once

#include "find/command.h"

void examine_notebook(struct search *s, const char *path);
/* A program that runs the notebooks among its arguments. */
examiner examine_notebook_runner;
