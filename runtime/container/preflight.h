/* What only the host can tell about a config, checked before anything of the container is made. */
#pragma once

#include "container/launch.h"

/* Also tightens the spec to its level, and opens the namespaces that it joins. */
int preflight_check(struct launch *l, struct error *err);
