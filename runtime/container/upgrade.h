/* Containers that an earlier release started, and that may still have its processes beside them. */
#pragma once

#include "container/container.h"

/* Fills in what that release did not save, or saved elsewhere. */
void upgrade_state(struct container *c);
