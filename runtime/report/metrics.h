/* The log's totals, in the text format of Prometheus. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* `dir_fd` is -1 where there is no log yet. Nothing may be pruned meanwhile. */
int metrics_print(int dir_fd, struct buffer *out, struct error *err);
