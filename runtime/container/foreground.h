#pragma once

#include "container/launch.h"

/* Copies the streams and passes on signals until the process ends, then records its outcome. */
void foreground_attend(struct launch *l);
