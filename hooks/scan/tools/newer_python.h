/* Bandit reads only the syntax of the host's Python, and an image's may be newer. Semgrep then stands in. */
#pragma once

#include "tools/run.h"

/* The sources that Bandit took for syntax errors, and that may be newer Python. */
struct sources newer_python_in(const struct run *bandit);
/* Whether the grades make more of Bandit's rules count than the stand-in has. */
bool needs_all_of_bandit(struct grades grades);
/* Each of Bandit's gaps that the stand-in read is taken away. The others need not be told twice. */
void settle_gaps(struct run *bandit, struct run *stand_in);

/* For Semgrep's copy. Its parser lacks the `=` in `def f[T = int]`, so that becomes a comma. */
void hide_type_defaults(char *text);
