/* What only the host can tell about a config, checked before anything of the container is made. */
#pragma once

#include "launch/launch.h"

/* Also tightens the spec to its level, and opens the namespaces that it joins. */
int preflight_check(struct launch *l, struct error *err);
/* The part of that which judges the config by its level, and makes nothing. */
int preflight_judge(struct container *c, struct namespaces *namespaces, struct error *err);
