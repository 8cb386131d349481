/* `readonlyPaths` and `maskedPaths`. They come after every other mount, so that none covers them. */
#pragma once

#include "spec/spec.h"

int masks_apply(int root_fd, const struct spec *spec, struct error *err);
