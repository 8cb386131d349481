/* The child's side of a restore, which readies the root and becomes CRIU. */
#pragma once

#include "launch/launch.h"

int restorer_main(struct launch *l, struct error *err);
