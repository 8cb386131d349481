#pragma once

#include "base/json.h"

/* For a terminal. */
void summary_print(const struct json *summary);
